package io.cuboid.cli;

import io.cuboid.database.session.SqlScript;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes a statement's failure with its line and column in the script. */
final class ScriptFailure {
  private static final Pattern POSITION =
      Pattern.compile("(?s)Line (\\d{1,9}), column (\\d{1,9}): (.*)");

  private ScriptFailure() {}

  static String describe(
      SQLException failure, SqlScript.Statement statement, String script, String origin) {
    String error = "Error " + failure.getSQLState();
    String message = String.valueOf(failure.getMessage());
    Matcher position = POSITION.matcher(message);
    if (!position.matches()) {
      return "%s in the statement that starts at line %s of %s: %s"
          .formatted(error, statement.line(), origin, message);
    }
    int line = Integer.parseInt(position.group(1));
    int column = Integer.parseInt(position.group(2)) + (line == 1 ? indent(statement, script) : 0);
    // Columns are counted once the variables have their values.
    boolean shifted =
        statement.sql().lines().skip(line - 1L).limit(1).anyMatch(text -> text.contains("${"));
    return "%s at line %s%s of %s: %s"
        .formatted(
            error,
            statement.line() + line - 1,
            shifted ? "" : ", column " + column,
            origin,
            position.group(3));
  }

  private static int indent(SqlScript.Statement statement, String script) {
    int start = statement.offset();
    return start - 1 - Math.max(script.lastIndexOf('\n', start), script.lastIndexOf('\r', start));
  }
}
