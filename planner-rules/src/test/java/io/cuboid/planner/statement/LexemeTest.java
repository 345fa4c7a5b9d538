package io.cuboid.planner.statement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LexemeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      'a;''b';       | TEXT SEMICOLON
      E'\\';';       | ESCAPED_TEXT SEMICOLON
      '\\';          | TEXT SEMICOLON
      the'a'         | WORD TEXT
      "a;""b".`c;`   | QUOTED_NAME SYMBOL QUOTED_NAME
      /* '; */a--';  | COMMENT WORD COMMENT
      a 'b           | WORD SPACE UNCLOSED
      /*/            | UNCLOSED
      """)
  void quotesAndCommentsHideWhatIsInThem(String sql, String kinds) {
    assertThat(Lexeme.all(sql))
        .extracting(lexeme -> lexeme.kind().name())
        .containsExactly(kinds.split(" ", -1));
  }

  @Test
  void lexemesCoverAnyTextExactlyOnce() {
    Random random = new Random(1);
    String alphabet = "'\"`\\E-/*;\n\r a";
    for (int round = 0; round < 2_000; round++) {
      StringBuilder typed = new StringBuilder();
      random
          .ints(random.nextInt(12), 0, alphabet.length())
          .forEach(at -> typed.append(alphabet.charAt(at)));
      String sql = typed.toString();
      StringBuilder joined = new StringBuilder();
      Lexeme.all(sql).forEach(lexeme -> joined.append(lexeme.in(sql)));
      assertThat(joined).hasToString(sql);
    }
  }
}
