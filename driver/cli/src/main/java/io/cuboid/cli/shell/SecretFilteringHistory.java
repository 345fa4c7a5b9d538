package io.cuboid.cli.shell;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/**
 * A history without the input that may hold a secret. It goes by words and not by the grammar,
 * since a mistyped statement holds its password too.
 */
final class SecretFilteringHistory extends DefaultHistory {
  private static final String SECRET_NAME =
      "(?:passw(?:or)?d|pwd|secret|token|credentials?|authorization|identified\\s+by"
          + "|(?:api|access|private)[_.-]?key)";

  /** A secret's name, followed by nothing but the {@code ${NAME}} that stands for it. */
  private static final Pattern REFERRED =
      Pattern.compile(
          "(?i)(?:"
              + SECRET_NAME
              + "|key)(?:\"?[\\s=]*'\\$\\{\\w+}'(?!')|=\\$\\{\\w+}(?=&|'(?!')))");

  private static final Pattern REFERRED_LOGIN = Pattern.compile(":\\$\\{\\w+}@");

  /** Such a name, a key in a URL, or the login in {@code //user:secret@host}. */
  private static final Pattern SECRET =
      Pattern.compile("(?i)" + SECRET_NAME + "|[?&;][\\w.]*key\\d*=|//[^/:@']*:[^']*@");

  /** Queries are full of keys, which are secrets only among a source's options. */
  private static final Pattern KEY_OPTION = Pattern.compile("(?is)\\boptions\\b.*key");

  /** Makes sure that the file can be written. A new one is for its owner alone. */
  static void create(Path file) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      var mine = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
      Files.newByteChannel(file, Set.of(CREATE, APPEND), mine).close();
    } else {
      Files.newByteChannel(file, CREATE, APPEND).close();
    }
  }

  static boolean mayHoldSecret(String typed) {
    String rest = REFERRED_LOGIN.matcher(REFERRED.matcher(typed).replaceAll("")).replaceAll("'");
    return SECRET.matcher(rest).find() || KEY_OPTION.matcher(rest).find();
  }

  @Override
  public void add(Instant time, String typed) {
    if (!mayHoldSecret(typed) && !LineParser.isExit(typed)) {
      super.add(time, typed);
    }
  }
}
