package io.cuboid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.cli.shell.InteractiveInput;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jline.terminal.spi.SystemStream;

/**
 * The three standard streams, as UTF-8 whatever the locale.
 *
 * @param out for results; unlike {@code System.out} it reports a full disk
 * @param err for everything else
 * @param keyboard present when a person types the input
 * @param onScreen the streams that lead to a terminal
 */
public record StandardStreams(
    BufferedReader in,
    Writer out,
    PrintWriter err,
    Optional<InteractiveInput> keyboard,
    Set<SystemStream> onScreen) {

  /** Streams that are not a terminal. */
  public static StandardStreams of(InputStream in, OutputStream out, OutputStream err) {
    return new StandardStreams(
        new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder())),
        new BufferedWriter(new OutputStreamWriter(out, UTF_8)),
        new PrintWriter(err, true, UTF_8),
        Optional.empty(),
        Set.of());
  }

  static StandardStreams ofProcess() {
    Set<SystemStream> onScreen = EnumSet.allOf(SystemStream.class);
    onScreen.removeIf(stream -> !InteractiveInput.isTerminal(stream));
    boolean typed = onScreen.contains(SystemStream.Input) && onScreen.contains(SystemStream.Output);
    return of(System.in, new FileOutputStream(FileDescriptor.out), System.err)
        .attended(typed ? Optional.of(InteractiveInput.ofProcess()) : Optional.empty(), onScreen);
  }

  /** The same streams, with a person typing at a terminal. */
  public StandardStreams attended(Optional<InteractiveInput> keys, Set<SystemStream> seen) {
    return new StandardStreams(in, out, err, keys, seen);
  }

  boolean interactive() {
    return keyboard.isPresent();
  }

  void say(String message) {
    err.println(message);
  }

  void sayFailure(SQLException failure) {
    say("Error " + failure.getSQLState() + ": " + failure.getMessage());
  }
}
