package io.cuboid.cli.shell;

import java.io.IOException;
import java.time.Duration;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.impl.exec.ExecPty;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;

/** The process's terminal. Ctrl-C also kills any {@code stty} that is running, so that is rerun. */
final class RetryingPty extends ExecPty {
  private static final Duration MAX_RETRY_TIME = Duration.ofSeconds(5);

  private interface SttyCall<T> {
    T run() throws IOException;
  }

  private RetryingPty(ExecTerminalProvider provider, String name) {
    super(provider, SystemStream.Output, name);
  }

  static RetryingPty ofProcess() throws IOException {
    ExecTerminalProvider provider = new ExecTerminalProvider();
    return new RetryingPty(provider, ((ExecPty) provider.current(SystemStream.Output)).getName());
  }

  @Override
  public Attributes getAttr() throws IOException {
    return patiently(super::getAttr);
  }

  @Override
  public Size getSize() throws IOException {
    return patiently(super::getSize);
  }

  @Override
  protected void doSetAttr(Attributes attributes) throws IOException {
    patiently(
        () -> {
          super.doSetAttr(attributes);
          return attributes;
        });
  }

  private static <T> T patiently(SttyCall<T> call) throws IOException {
    long deadline = System.nanoTime() + MAX_RETRY_TIME.toNanos();
    while (true) {
      try {
        return call.run();
      } catch (IOException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        // JLine passes the same Ctrl-C on as an interrupt, which would end the next wait too.
        Thread.interrupted();
      }
    }
  }
}
