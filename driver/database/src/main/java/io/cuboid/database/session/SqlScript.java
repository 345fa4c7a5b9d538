package io.cuboid.database.session;

import io.cuboid.planner.statement.Lexeme;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Cuts text into statements at each {@code ;} outside literals, quoted names and comments. */
public final class SqlScript {
  private SqlScript() {}

  /**
   * One statement, without its {@code ;} and the comments before it.
   *
   * @param line where it starts in the script, from 1
   * @param offset how many characters of the script precede it
   */
  public record Statement(String sql, int line, int offset) {}

  /** The statements, of which the last needs no {@code ;}. Empty ones are left out. */
  public static List<Statement> split(String script) {
    List<Statement> statements = new ArrayList<>();
    int line = 1;
    int counted = 0;
    int start = -1;
    for (Lexeme lexeme : Lexeme.all(script)) {
      if (lexeme.kind() == Lexeme.Kind.SEMICOLON) {
        if (start >= 0) {
          statements.add(new Statement(script.substring(start, lexeme.start()), line, start));
        }
        start = -1;
      } else if (start < 0 && !lexeme.isBlank()) {
        start = lexeme.start();
        line += Lexeme.lineBreaks(script, counted, start);
        counted = start;
      }
    }
    if (start >= 0) {
      statements.add(new Statement(script.substring(start), line, start));
    }
    return statements;
  }

  /** A statement's words, symbols, literals and quoted names as typed, read as they are needed. */
  public static Stream<String> tokens(String sql) {
    return StreamSupport.stream(Lexeme.all(sql).spliterator(), false)
        .filter(lexeme -> !lexeme.isBlank())
        .map(lexeme -> lexeme.in(sql));
  }

  /** Whether a shell need wait for no more lines: nothing follows the last {@code ;}. */
  public static boolean isComplete(String typed) {
    boolean complete = true;
    for (Lexeme lexeme : Lexeme.all(typed)) {
      if (!lexeme.isBlank()) {
        complete = lexeme.kind() == Lexeme.Kind.SEMICOLON;
      }
    }
    return complete;
  }
}
