package io.cuboid.engine.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.engine.expression.ExpressionCompiler;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The kernels that work on UTF-8 agree with the same work on strings. */
class TextFunctionsTest {
  private final ScalarFunctions functions = new ScalarFunctions();
  private final Random random = new Random(4);

  @Test
  void everyCharacterChangesCaseByItself() {
    String all =
        text(IntStream.range(0, 0x1F000).filter(c -> Character.getType(c) != Character.SURROGATE));
    for (String text :
        List.of(all, "Ⱥ".repeat(99) + "ɐ".repeat(99) + "z", "@AZ[`az{é@AZ[`az{", "")) {
      assertThat(call("upper", text)).isEqualTo(map(text, Character::toUpperCase));
      assertThat(call("lower", text)).isEqualTo(map(text, Character::toLowerCase));
    }
  }

  @Test
  void lengthsAndSubstrings() {
    for (int round = 0; round < 1_000; round++) {
      String text = word(30);
      long start = 1L + random.nextInt(30);
      long length = random.nextInt(30);
      assertThat(call("length", text)).isEqualTo(text.codePoints().count());
      assertThat(call("substring", text, start, length))
          .isEqualTo(text(text.codePoints().skip(start - 1).limit(length)));
    }
  }

  @Test
  void splitsAndReplacements() {
    for (int round = 0; round < 2_000; round++) {
      String text = word(15);
      String delimiter = word(3);
      int n = random.nextInt(9) - 4;
      List<String> parts =
          delimiter.isEmpty()
              ? text.codePoints().mapToObj(Character::toString).toList()
              : List.of(text.split(Pattern.quote(delimiter), -1));
      int size = parts.size();
      int index = n < 0 ? size + n : n - 1;
      assertThat(call("split_part", text, delimiter, (long) n))
          .isEqualTo(index >= 0 && index < size ? parts.get(index) : "");
      List<String> kept =
          n >= 0 ? parts.subList(0, Math.min(n, size)) : parts.subList(Math.max(0, size + n), size);
      assertThat(call("substring_index", text, delimiter, (long) n))
          .isEqualTo(delimiter.isEmpty() ? "" : String.join(delimiter, kept));
      assertThat(call("replace", text, delimiter, "é!"))
          .isEqualTo(delimiter.isEmpty() ? text : text.replace(delimiter, "é!"));
    }
  }

  @Test
  void backslashesInAReplacement() {
    assertThat(call("regexp_replace", "é-b", "(é)(x)?", "<\\1\\2\\\\1\\n\\0>\\"))
        .isEqualTo("<é\\1\\né>\\-b");
    assertThat(call("regexp_replace", "aé😀", "a*", "-", "g")).isEqualTo("-é-😀-");
  }

  private String word(int maxLength) {
    List<String> letters = List.of("a", "a", "a", "b", "é", "中", "😀");
    return random
        .ints(random.nextInt(maxLength), 0, letters.size())
        .mapToObj(letters::get)
        .collect(Collectors.joining());
  }

  private static String map(String text, IntUnaryOperator change) {
    return text(text.codePoints().map(change));
  }

  private static String text(IntStream characters) {
    return characters.mapToObj(Character::toString).collect(Collectors.joining());
  }

  private Object call(String name, Object... arguments) {
    List<Expr> literals =
        Stream.of(arguments)
            .<Expr>map(
                value ->
                    new Expr.Literal(value, value instanceof Long ? Type.BIGINT : Type.VARCHAR))
            .toList();
    return new ExpressionCompiler(functions).fold(functions.bind(name, literals)).value();
  }
}
