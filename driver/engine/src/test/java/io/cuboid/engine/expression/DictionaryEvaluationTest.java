package io.cuboid.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.cuboid.engine.scalar.ScalarFunctions;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DictionaryEvaluationTest {
  private static final Expr COLUMN = new Expr.ColumnRef(0, Type.BIGINT);

  private final ScalarFunctions functions = new ScalarFunctions();
  private final Evaluator evaluator = new ExpressionCompiler(functions);
  private final CompiledExpr doubled =
      evaluator.compile(functions.bind("+", List.of(COLUMN, COLUMN)));

  @Test
  void keepsTheCodesAndOneResultForEachDictionary() {
    FlatVector first = longs(1, 2, 3);
    int[] codes = {2, 0};
    DictionaryVector result = (DictionaryVector) doubled.evaluate(batch(first, codes));
    assertThat(result.codes()).isSameAs(codes);
    assertThat(((DictionaryVector) doubled.evaluate(batch(first, 1))).dictionary())
        .isSameAs(result.dictionary());

    assertThat(doubled.evaluate(batch(longs(7, 8, 9), 2)).get(0)).isEqualTo(18L);
    assertThat(doubled.evaluate(new Batch(List.of(longs(4, 5, 6)), 3)).get(2)).isEqualTo(12L);
    assertThat(result.get(0)).as("an earlier dictionary never changes").isEqualTo(6L);
  }

  @Test
  void failsOnlyForAValueThatARowUses() {
    FlatVector dictionary = longs(1, Long.MAX_VALUE);
    assertThat(doubled.evaluate(batch(dictionary, 0, 0)).get(1)).isEqualTo(2L);
    assertThatThrownBy(() -> doubled.evaluate(batch(dictionary, 0, 1)))
        .hasMessage("9223372036854775807 + 9223372036854775807 is out of range for BIGINT");
  }

  @Test
  void takesUpALargeDictionaryOnceItHasSeenAsManyRows() {
    int size = DictionaryNode.EAGER_VALUES + 2;
    Batch half =
        batch(longs(LongStream.range(0, size).toArray()), IntStream.range(0, size / 2).toArray());
    assertThat(doubled.evaluate(half)).isInstanceOf(FlatVector.class);
    Vector second = doubled.evaluate(half);
    assertThat(second).isInstanceOf(DictionaryVector.class);
    assertThat(second.get(21)).isEqualTo(42L);
  }

  @Test
  void remembersResultsForALargeDictionaryOfTextAcrossAnOverflow() {
    VectorBuilder numbers = new VectorBuilder(Type.VARCHAR, 0);
    IntStream.range(0, 70_000).forEach(n -> numbers.append(n == 1 ? null : n == 2 ? "x" : "" + n));
    FlatVector dictionary = numbers.build();
    Expr text = new Expr.ColumnRef(0, Type.VARCHAR);
    Expr times = new Expr.Cast(text, Type.BIGINT);
    CompiledExpr repeated =
        evaluator.compile(
            functions.bind("repeat", List.of(new Expr.Literal("a", Type.VARCHAR), times)));
    // The first results are too large for one batch when computed, and the second when repeated.
    for (int[] codes :
        List.of(
            IntStream.range(3, 4_000).toArray(),
            IntStream.range(0, 4_000).map(row -> row == 0 ? 1 : 3_000).toArray())) {
      assertThat(repeated.evaluateIfSmall(batch(dictionary, codes))).isNull();
      Vector result = repeated.evaluate(batch(dictionary, codes));
      for (int row = 0; row < codes.length; row++) {
        assertThat(result.get(row)).isEqualTo(codes[row] == 1 ? null : "a".repeat(codes[row]));
      }
    }
    assertThatThrownBy(() -> repeated.evaluate(batch(dictionary, 5, 2)))
        .hasMessageContaining("'x'");
  }

  @Test
  void computesARandomValueForEachRow() {
    Expr jittered = functions.bind("+", List.of(COLUMN, functions.bind("random", List.of())));
    Vector result = evaluator.compile(jittered).evaluate(batch(longs(1), new int[100]));
    assertThat(IntStream.range(0, 100).mapToObj(result::get).distinct().count()).isGreaterThan(90);
  }

  @Test
  void aLongCaseNeedsLittleMemoryForALargeDictionary() {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (long branch = 0; branch < 1_000; branch++) {
      conditions.add(
          new Expr.Compare(Comparison.EQUAL, COLUMN, new Expr.Literal(branch * 60, Type.BIGINT)));
      results.add(new Expr.Literal("#" + branch, Type.VARCHAR));
    }
    Expr label = new Expr.Case(conditions, results, new Expr.Literal(null, Type.VARCHAR));
    Batch batch = batch(longs(LongStream.range(0, 60_000).toArray()), 59_940, 1, 60);

    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = thread.getCurrentThreadAllocatedBytes();
    Vector result = evaluator.compile(label).evaluate(batch);
    assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(100 << 20);
    assertThat(result).isInstanceOf(DictionaryVector.class);
    assertThat(IntStream.range(0, 3).mapToObj(result::get)).containsExactly("#999", null, "#1");
  }

  @Test
  void selectsFromABatchOfSeveralSlices() {
    FlatVector numbers = longs(LongStream.range(0, 500_000).toArray());
    Batch batch = new Batch(List.of(numbers, numbers, numbers), numbers.size());
    Expr sum = functions.bind("+", List.of(COLUMN, new Expr.ColumnRef(2, Type.BIGINT)));
    Expr last = new Expr.Compare(Comparison.GREATER, sum, new Expr.Literal(999_994L, Type.BIGINT));
    int[] rows = new int[batch.size()];
    assertThat(evaluator.compile(last).select(batch, rows)).isEqualTo(2);
    assertThat(rows).startsWith(499_998, 499_999);
  }

  private static FlatVector longs(long... values) {
    return new LongVector(Type.BIGINT, values, null, values.length);
  }

  private static Batch batch(FlatVector dictionary, int... codes) {
    return new Batch(List.of(new DictionaryVector(codes, dictionary, codes.length)), codes.length);
  }
}
