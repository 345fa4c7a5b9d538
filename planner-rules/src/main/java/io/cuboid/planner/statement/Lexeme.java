package io.cuboid.planner.statement;

import java.util.stream.Stream;

/**
 * A span of SQL text, classified just enough to tell code from literals and comments. Unlike the
 * parser's tokens, lexemes cover every character and never fail, so they work on text that does not
 * parse.
 */
public record Lexeme(Kind kind, int start, int end) {
  /** What a span of text is. */
  public enum Kind {
    SPACE,
    COMMENT,
    /** A literal in single quotes. */
    TEXT,
    /** A literal of the form {@code E'...'}, in which a backslash escapes. */
    ESCAPED_TEXT,
    QUOTED_NAME,
    /** A literal, quoted name or comment that is still open where the text ends. */
    UNCLOSED,
    SEMICOLON,
    WORD,
    SYMBOL
  }

  /** Splits the whole text, in order. */
  public static Iterable<Lexeme> all(String sql) {
    return () ->
        Stream.iterate(at(sql, 0), each -> each.start < sql.length(), each -> at(sql, each.end))
            .iterator();
  }

  /** How many lines end between two offsets. */
  public static int lineBreaks(String sql, int from, int to) {
    int breaks = 0;
    for (int at = from; at < to; at++) {
      char c = sql.charAt(at);
      if (c == '\n' || (c == '\r' && !sql.startsWith("\n", at + 1))) {
        breaks++;
      }
    }
    return breaks;
  }

  public boolean isBlank() {
    return kind == Kind.SPACE || kind == Kind.COMMENT;
  }

  public String in(String sql) {
    return sql.substring(start, end);
  }

  /** This with its line and column, for an error. */
  public Name asName(String sql) {
    int lineStart = Math.max(sql.lastIndexOf('\n', start), sql.lastIndexOf('\r', start)) + 1;
    return new Name(in(sql), lineBreaks(sql, 0, start) + 1, start - lineStart + 1);
  }

  private static Lexeme at(String sql, int start) {
    if (start >= sql.length()) {
      return new Lexeme(Kind.SPACE, start, start);
    }
    char first = sql.charAt(start);
    int end = start + 1;
    if (sql.startsWith("--", start)) {
      while (end < sql.length() && sql.charAt(end) != '\n' && sql.charAt(end) != '\r') {
        end++;
      }
      return new Lexeme(Kind.COMMENT, start, end);
    }
    if (sql.startsWith("/*", start)) {
      int close = sql.indexOf("*/", start + 2);
      return close < 0 ? unclosed(sql, start) : new Lexeme(Kind.COMMENT, start, close + 2);
    }
    if (sql.regionMatches(true, start, "E'", 0, 2)) {
      return quoted(Kind.ESCAPED_TEXT, sql, start, start + 1);
    }
    if (isInWord(first)) {
      while (end < sql.length() && isInWord(sql.charAt(end))) {
        end++;
      }
      return new Lexeme(Kind.WORD, start, end);
    }
    return switch (first) {
      case '\'' -> quoted(Kind.TEXT, sql, start, start);
      case '"', '`' -> quoted(Kind.QUOTED_NAME, sql, start, start);
      case ';' -> new Lexeme(Kind.SEMICOLON, start, end);
      default -> new Lexeme(isSpace(first) ? Kind.SPACE : Kind.SYMBOL, start, end);
    };
  }

  private static Lexeme quoted(Kind kind, String sql, int start, int opening) {
    char quote = sql.charAt(opening);
    int at = opening + 1;
    while (at < sql.length()) {
      char c = sql.charAt(at++);
      boolean doubled = c == quote && at < sql.length() && sql.charAt(at) == quote;
      if (doubled || (c == '\\' && kind == Kind.ESCAPED_TEXT)) {
        at++;
      } else if (c == quote) {
        return new Lexeme(kind, start, at);
      }
    }
    return unclosed(sql, start);
  }

  private static Lexeme unclosed(String sql, int start) {
    return new Lexeme(Kind.UNCLOSED, start, sql.length());
  }

  private static boolean isInWord(char c) {
    return c == '_' || Character.isLetterOrDigit(c);
  }

  /** Any Unicode space, and the byte order mark that editors put before a script. */
  public static boolean isSpace(char c) {
    return Character.isWhitespace(c)
        || Character.isSpaceChar(c)
        || c == 0x85
        || c == 0x200B
        || c == 0xFEFF;
  }
}
