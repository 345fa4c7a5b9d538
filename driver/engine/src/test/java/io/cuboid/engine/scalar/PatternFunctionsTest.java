package io.cuboid.engine.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.engine.expression.ExpressionCompiler;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PatternFunctionsTest {
  private final ScalarFunctions functions = new ScalarFunctions();
  private final Cancellation cancellation = new Cancellation();
  private final Random random = new Random(3);

  @Test
  void likeAgreesWithARegularExpression() {
    for (int round = 0; round < 20_000; round++) {
      String text = word("a", "b", "é", "😀");
      String pattern = word("a", "é", "😀", "%", "%", "_");
      assertThat(call("like", text, pattern))
          .as("'%s' LIKE '%s'", text, pattern)
          .isEqualTo(text.matches(pattern.replace("%", ".*").replace("_", ".")));
    }
  }

  @Test
  void noPatternBacktracks() {
    String text = "a".repeat(5_000);
    assertThat(call("like", text, "%a_".repeat(200) + "b")).isEqualTo(false);
    assertThat(call("regexp_matches", text, "(a+)+b")).isEqualTo(false);
  }

  @Test
  void aCancelStopsTheSearchOfOneLongValue() {
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
        .execute(() -> cancellation.cancel("Stopped"));
    // Each of the million matches first reads to the end of the text.
    assertThatThrownBy(() -> call("regexp_count", "a".repeat(1_000_000), "a*b|a"))
        .hasMessage("Stopped");
  }

  private String word(String... letters) {
    return random
        .ints(random.nextInt(6), 0, letters.length)
        .mapToObj(index -> letters[index])
        .collect(Collectors.joining());
  }

  private Object call(String name, String text, String pattern) {
    List<Expr> arguments =
        List.of(new Expr.Literal(text, Type.VARCHAR), new Expr.Literal(pattern, Type.VARCHAR));
    return new ExpressionCompiler(functions)
        .cancelledBy(cancellation)
        .fold(functions.bind(name, arguments))
        .value();
  }
}
