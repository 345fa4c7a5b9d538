package io.cuboid.adapter.csv;

import io.cuboid.spi.error.Cancellation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Caches the {@link SniffResult}s of the files used last. Many queries of one file at once cause
 * one pass.
 */
final class SniffCache {
  private static final int MAX_FILES = 2_000;
  private static final long POLL_NANOS = 1_000_000;

  private final long partBytes;
  private final Map<CsvFile, Slot> slots = new LinkedHashMap<>(16, 0.75f, true);

  SniffCache(long partBytes) {
    this.partBytes = partBytes;
  }

  /** The result for the file as it is now. */
  SniffResult of(CsvFile file) {
    return slot(file).current(file);
  }

  private synchronized Slot slot(CsvFile file) {
    Slot slot = slots.computeIfAbsent(file, unused -> new Slot());
    if (slots.size() > MAX_FILES) {
      slots.remove(slots.keySet().iterator().next());
    }
    return slot;
  }

  private final class Slot {
    private final Lock lock = new ReentrantLock();
    private @Nullable SniffResult sniffed;

    SniffResult current(CsvFile file) {
      // Polled, so that a query can be cancelled while another one sniffs its file.
      while (!lock.tryLock()) {
        Cancellation.current().check();
        LockSupport.parkNanos(POLL_NANOS);
      }
      try {
        CsvFile.Version stamp = file.stamp();
        if (sniffed == null || !sniffed.stamp().equals(stamp)) {
          sniffed = CsvSniffer.sniff(file, stamp, partBytes);
        }
        return sniffed;
      } finally {
        lock.unlock();
      }
    }
  }
}
