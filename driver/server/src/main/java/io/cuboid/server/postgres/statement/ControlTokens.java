package io.cuboid.server.postgres.statement;

import io.cuboid.database.session.SqlScript;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The tokens of a statement that controls the connection. */
final class ControlTokens {
  /** The most tokens that are read. No such statement is nearly as long. */
  private static final int MOST = 1_000;

  private final List<String> tokens;
  private int next;

  ControlTokens(String text) {
    tokens = SqlScript.tokens(text).limit(MOST).toList();
  }

  boolean atEnd() {
    return next == tokens.size();
  }

  /** Steps over the words of the first of some phrases that comes next. */
  boolean take(String... phrases) {
    for (String phrase : phrases) {
      List<String> words = List.of(phrase.split(" ", -1));
      if (next + words.size() <= tokens.size()
          && IntStream.range(0, words.size())
              .allMatch(index -> words.get(index).equalsIgnoreCase(tokens.get(next + index)))) {
        next += words.size();
        return true;
      }
    }
    return false;
  }

  void expect(String... phrases) {
    if (!take(phrases)) {
      throw expected(String.join(" or ", phrases));
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw expected("the end of the statement");
    }
  }

  /** A name or a literal without its quotes; a bare word is in lower case. */
  String value() {
    if (atEnd()) {
      throw expected("a name or a value");
    }
    String token = tokens.get(next++);
    if (token.equals("-")) {
      return token + (atEnd() ? "" : tokens.get(next++));
    }
    String quote = token.substring(0, 1);
    if (!quote.equals("'") && !quote.equals("\"")) {
      return token.toLowerCase(Locale.ROOT);
    }
    if (token.length() < 2 || !token.endsWith(quote)) {
      throw SqlState.SYNTAX_ERROR.error("This quote is never closed");
    }
    return token.substring(1, token.length() - 1).replace(quote + quote, quote);
  }

  CuboidException expected(String what) {
    return SqlState.SYNTAX_ERROR.error("Syntax error; expected " + what);
  }
}
