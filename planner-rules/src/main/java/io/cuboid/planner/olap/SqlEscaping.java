package io.cuboid.planner.olap;

import io.cuboid.planner.statement.Lexeme;
import io.cuboid.planner.statement.Quoting;

/**
 * Writes users' text as SQL that parses back unchanged, whether or not {@code ${name}} variables
 * are being substituted.
 */
final class SqlEscaping {
  private static final String VARIABLE = "${";
  private static final String NO_VARIABLE = "$\\u007b";

  private SqlEscaping() {}

  /** Quotes a name. One with a line break needs Unicode escapes. */
  static String name(String name) {
    if (name.indexOf('\n') < 0 && name.indexOf('\r') < 0) {
      return Quoting.name(name);
    }
    return "U&"
        + Quoting.name(
            name.replace("\\", "\\005c").replace("\n", "\\000a").replace("\r", "\\000d"));
  }

  static String text(String text) {
    return text.contains(VARIABLE) ? withEscapes(Quoting.text(text)) : Quoting.text(text);
  }

  /**
   * The text of an expression that is known to parse, without comments and semicolons, which would
   * break the SQL around it.
   */
  static String expression(String sql) {
    StringBuilder spelt = new StringBuilder();
    for (Lexeme lexeme : Lexeme.all(sql)) {
      String typed = lexeme.in(sql);
      spelt.append(
          switch (lexeme.kind()) {
            case COMMENT, SEMICOLON -> " ";
            case TEXT -> typed.contains(VARIABLE) ? " " + withEscapes(typed) : typed;
            case ESCAPED_TEXT -> typed.replace(VARIABLE, NO_VARIABLE);
            default -> typed;
          });
    }
    return spelt.toString().strip();
  }

  private static String withEscapes(String literal) {
    String inner = literal.substring(1, literal.length() - 1);
    return "E'"
        + inner.replace("\\", "\\u005c").replace("''", "\\u0027").replace(VARIABLE, NO_VARIABLE)
        + "'";
  }
}
