package io.cuboid.columnar;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * The right to write to a store, held by one thread of one process at a time.
 *
 * <p>Closing any channel to a file drops the whole process's lock on it, so a waiting thread must
 * not even open the lock file. It first takes a shared lock on a second file, the gate. Other
 * processes do not mind that, but the JVM refuses it to a second thread, even one in another class
 * loader.
 */
public final class WriteLock implements Closeable {
  private static final Duration MAX_WAIT = Duration.ofMinutes(10);
  private static final Duration RETRY = Duration.ofMillis(10);

  private final FileChannel gate;
  private final FileChannel lock;

  private WriteLock(FileChannel gate, FileChannel lock) {
    this.gate = gate;
    this.lock = lock;
  }

  static WriteLock acquire(Path folder, Cancellation cancellation) throws IOException {
    return acquire(folder, "", cancellation);
  }

  /**
   * The lock for replacing the root, which is held only briefly. A writer that needs both locks
   * takes this one last.
   */
  static WriteLock acquireForRoot(Path folder, Cancellation cancellation) throws IOException {
    return acquire(folder, "root.", cancellation);
  }

  private static WriteLock acquire(Path folder, String prefix, Cancellation cancellation)
      throws IOException {
    long deadline = System.nanoTime() + MAX_WAIT.toNanos();
    FileChannel gate = await(folder, prefix + "gate", true, deadline, cancellation);
    try {
      return new WriteLock(gate, await(folder, prefix + "lock", false, deadline, cancellation));
    } catch (Throwable e) {
      gate.close();
      throw e;
    }
  }

  /** Locks any folder in the same way, or returns empty if it is locked already. */
  public static Optional<WriteLock> acquireIfFree(Path folder) throws IOException {
    Cancellation impatient = new Cancellation();
    impatient.cancel("The lock is held");
    try {
      return Optional.of(acquire(folder, impatient));
    } catch (CuboidException held) {
      return Optional.empty();
    }
  }

  private static FileChannel await(
      Path folder, String name, boolean shared, long deadline, Cancellation cancellation)
      throws IOException {
    FileChannel channel =
        FileModes.open(
            folder.resolve(name), Set.of(CREATE, READ, WRITE), FileModes.ofFileIn(folder));
    try {
      while (!tryLock(channel, shared)) {
        cancellation.check();
        if (System.nanoTime() - deadline > 0) {
          throw SqlState.BUSY.error(
              "Another writer has held " + folder + " for " + MAX_WAIT.toMinutes() + " minutes");
        }
        LockSupport.parkNanos(RETRY.toNanos());
      }
      return channel;
    } catch (Throwable e) {
      channel.close();
      throw e;
    }
  }

  private static boolean tryLock(FileChannel channel, boolean shared) throws IOException {
    try {
      return channel.tryLock(0, Long.MAX_VALUE, shared) != null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    try (gate) {
      lock.close();
    }
  }
}
