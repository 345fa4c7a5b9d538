package io.cuboid.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.jline.terminal.impl.PosixSysTerminal;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.jline.utils.OSUtils;

/**
 * The terminal at which a person types.
 *
 * @param history the file that keeps what was typed, if any does
 */
public record InteractiveInput(Device device, Optional<Path> history) {
  /** Opened only for a shell, since that takes over the process's signals. */
  public interface Device {
    Terminal open() throws IOException;
  }

  public static InteractiveInput ofProcess() {
    String named = System.getenv("CUBOID_HISTORY");
    Path file =
        named == null
            ? Path.of(System.getProperty("user.home"), ".cuboid_history")
            : Path.of(named);
    return new InteractiveInput(
        InteractiveInput::open, "".equals(named) ? Optional.empty() : Optional.of(file));
  }

  /** Windows cannot be asked about one stream without native code. */
  public static boolean isTerminal(SystemStream stream) {
    return OSUtils.IS_WINDOWS
        ? stream != SystemStream.Error && hasConsole()
        : new ExecTerminalProvider().isPosixSystemStream(stream);
  }

  /** Java 22 to 24 give a console even for a pipe, and have a method that tells. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean hasConsole() {
    Console console = System.console();
    try {
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException beforeJava22) {
      return true;
    }
  }

  /** JLine's builder looks its providers up by names that relocation has changed. */
  private static Terminal open() throws IOException {
    if (OSUtils.IS_WINDOWS) {
      return new DumbTerminal(System.in, System.out);
    }
    return new PosixSysTerminal(
        "cuboid",
        Objects.requireNonNullElse(System.getenv("TERM"), Terminal.TYPE_DUMB),
        RetryingPty.ofProcess(),
        UTF_8,
        /* nativeSignals= */ true,
        Terminal.SignalHandler.SIG_DFL);
  }
}
