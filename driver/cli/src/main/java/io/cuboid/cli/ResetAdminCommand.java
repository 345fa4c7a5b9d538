package io.cuboid.cli;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Settings;
import io.cuboid.spi.error.CuboidException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code reset-admin}: gives an admin whose password is lost a new one. */
@Command(
    name = "reset-admin",
    description = "Give an admin a new password, from CUBOID_PASSWORD, a prompt or standard input.")
final class ResetAdminCommand implements Callable<Integer> {
  private final StandardStreams terminal;

  @Parameters(index = "0", paramLabel = "DIR", description = "The database's folder.")
  Path folder = Path.of("");

  @Parameters(index = "1", paramLabel = "NAME", description = "The admin.")
  String name = "";

  ResetAdminCommand(StandardStreams terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    try (Host host = Host.open(folder, Settings.of(Map.of(), Map.of()), 1)) {
      host.resetAdmin(name, password());
      terminal.say("The password of '" + name + "' is reset, and their logins have ended");
      return ExitCode.OK;
    } catch (CuboidException e) {
      terminal.say("Error " + e.state().code() + ": " + e.getMessage());
      return ExitCode.SOFTWARE;
    }
  }

  /** Never an argument, which other users of the machine could read. */
  private String password() throws IOException {
    String given = System.getenv("CUBOID_PASSWORD");
    if (given != null) {
      return given;
    }
    Optional<String> typed =
        terminal.interactive()
            ? Optional.ofNullable(System.console())
                .map(console -> console.readPassword("New password: "))
                .map(String::new)
            : Optional.ofNullable(terminal.in().readLine());
    return typed.orElse("");
  }
}
