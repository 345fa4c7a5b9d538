package io.cuboid.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.engine.scalar.ScalarFunctions;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random trees over flat and coded batches must agree with a row-at-a-time interpreter. */
class RandomExpressionTest {
  private static final ScalarFunctions FUNCTIONS = new ScalarFunctions();
  private static final List<Type> TYPES =
      List.of(
          Type.INTEGER,
          Type.BIGINT,
          Type.decimal(9, 2),
          Type.decimal(38, 2),
          Type.VARCHAR,
          Type.BOOLEAN);
  private static final long[] EXTREMES = {
    Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 31, 1L << 62
  };

  private final Random random = new Random(7);

  @Test
  void agreesWithTheInterpreter() {
    int answered = 0;
    int refused = 0;
    for (int round = 0; round < 2_000; round++) {
      Expr expression = tree(TYPES.get(random.nextInt(TYPES.size())), 4);
      CompiledExpr computation = new ExpressionCompiler(FUNCTIONS).compile(expression);
      List<FlatVector> dictionaries = dictionaries();
      for (int size : new int[] {3, 130, 0, 64, 1}) {
        Batch batch = batch(random.nextBoolean() ? dictionaries : dictionaries(), size);
        List<Object> expected = interpretAll(expression, batch, false);
        if (interpretAll(expression, batch, true) == null) {
          assertThatThrownBy(() -> computation.evaluate(batch), "%s", expression)
              .isInstanceOf(CuboidException.class);
          refused++;
        }
        if (expected == null) {
          continue;
        }
        Vector actual = computation.evaluate(batch);
        assertThat(IntStream.range(0, size).mapToObj(actual::get).toList())
            .as("%s", expression)
            .isEqualTo(expected);
        if (expression.type().equals(Type.BOOLEAN)) {
          int[] rows = new int[size];
          int count = computation.select(batch, rows);
          assertThat(Arrays.copyOf(rows, count))
              .isEqualTo(
                  IntStream.range(0, size)
                      .filter(row -> Objects.equals(expected.get(row), true))
                      .toArray());
        }
        answered++;
      }
    }
    assertThat(answered).isGreaterThan(5_000);
    assertThat(refused).isGreaterThan(200);
  }

  private Object value(Type type) {
    if (random.nextInt(5) == 0) {
      return null;
    }
    long number =
        random.nextInt(12) == 0 ? EXTREMES[random.nextInt(EXTREMES.length)] : random.nextInt(7) - 3;
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case VARCHAR -> List.of("", "a", "ab", "é").get(random.nextInt(4));
      case INTEGER -> (long) (int) number;
      case BIGINT -> number;
      default ->
          type.precision() == 9
              ? BigDecimal.valueOf(number * 25 % 1_000_000_000, 2)
              : BigDecimal.valueOf(number).setScale(2);
    };
  }

  private List<FlatVector> dictionaries() {
    List<FlatVector> dictionaries = new ArrayList<>();
    for (Type type : TYPES) {
      VectorBuilder values = new VectorBuilder(type, 0);
      for (int left = random.nextInt(6); left >= 0; left--) {
        values.append(value(type));
      }
      FlatVector dictionary = values.build();
      for (int row = 0; row < dictionary.size(); row++) {
        if (dictionary.isNull(row) && dictionary instanceof LongVector longs) {
          longs.values()[row] = Long.MAX_VALUE;
        }
      }
      dictionaries.add(dictionary);
    }
    return dictionaries;
  }

  private Batch batch(List<FlatVector> dictionaries, int size) {
    List<Vector> columns = new ArrayList<>();
    for (FlatVector dictionary : dictionaries) {
      Vector coded =
          new DictionaryVector(random.ints(size, 0, dictionary.size()).toArray(), dictionary, size);
      columns.add(random.nextBoolean() ? coded : coded.flatten());
    }
    return new Batch(columns, size);
  }

  private Expr tree(Type type, int depth) {
    int choice = depth == 0 ? random.nextInt(2) : random.nextInt(10);
    if (choice < 2) {
      return random.nextInt(3) == 0
          ? new Expr.Literal(value(type), type)
          : new Expr.ColumnRef(TYPES.indexOf(type), type);
    }
    int below = depth - 1;
    if (choice == 2) {
      List<Expr> conditions = List.of(tree(Type.BOOLEAN, below), tree(Type.BOOLEAN, below));
      return new Expr.Case(
          conditions, List.of(tree(type, below), tree(type, below)), tree(type, below));
    }
    if (choice == 3 || type.equals(Type.VARCHAR)) {
      return FUNCTIONS.bind(
          choice == 3 ? "coalesce" : "||", List.of(tree(type, below), tree(type, below)));
    }
    if (type.isExact()) {
      List<Expr> operands = List.of(tree(TYPES.get(random.nextInt(4)), below), tree(type, below));
      return FUNCTIONS
          .bind(List.of("+", "-", "*", "%", "div").get(random.nextInt(5)), operands)
          .as(type);
    }
    Type other = TYPES.get(random.nextInt(TYPES.size()));
    return switch (choice) {
      case 4 -> new Expr.And(List.of(tree(type, below), tree(type, below), tree(type, below)));
      case 5 -> new Expr.Or(List.of(tree(type, below), tree(type, below)));
      case 6 ->
          random.nextBoolean()
              ? new Expr.Not(tree(type, below))
              : new Expr.IsNull(tree(other, below));
      case 7 ->
          new Expr.In(
              tree(other, below),
              List.of(
                  new Expr.Literal(value(other), other), new Expr.Literal(value(other), other)));
      default ->
          new Expr.Compare(
              List.of(Comparison.values()).get(random.nextInt(7)),
              tree(other, below),
              tree(other, below));
    };
  }

  /**
   * Each row's value, or null on overflow. The AND in a WHEN may or may not stop at a NULL, so only
   * an overflow that {@code stopAtNull} still reaches is certain to be raised.
   */
  private static List<Object> interpretAll(Expr expression, Batch batch, boolean stopAtNull) {
    try {
      return IntStream.range(0, batch.size())
          .mapToObj(row -> interpret(expression, batch, row, stopAtNull))
          .toList();
    } catch (ArithmeticException overflow) {
      return null;
    }
  }

  private static Object interpret(Expr expression, Batch batch, int row, boolean stopAtNull) {
    Function<Expr, Object> eval = operand -> interpret(operand, batch, row, stopAtNull);
    if (expression instanceof Expr.ColumnRef column) {
      return batch.column(column.index()).get(row);
    }
    if (expression instanceof Expr.Literal literal) {
      return literal.value();
    }
    if (expression instanceof Expr.Case choice) {
      for (int index = 0; index < choice.conditions().size(); index++) {
        Expr condition = choice.conditions().get(index);
        List<Expr> parts = stopAtNull ? condition.conjuncts() : List.of(condition);
        if (parts.stream().allMatch(part -> Objects.equals(eval.apply(part), true))) {
          return eval.apply(choice.results().get(index));
        }
      }
      return eval.apply(choice.otherwise());
    }
    if (expression instanceof Expr.And || expression instanceof Expr.Or) {
      Boolean decisive = expression instanceof Expr.Or;
      Boolean result = !decisive;
      for (Expr operand : expression.operands()) {
        Object value = eval.apply(operand);
        if (decisive.equals(value)) {
          return decisive;
        }
        result = value == null ? null : result;
      }
      return result;
    }
    Object first = eval.apply(expression.operands().get(0));
    if (expression instanceof Expr.Call call && call.function().equals("coalesce")) {
      return first != null ? first : eval.apply(call.operands().get(1));
    }
    Object second =
        expression.operands().size() > 1 ? eval.apply(expression.operands().get(1)) : first;
    return apply(expression, first, second);
  }

  @SuppressWarnings("unchecked") // Both sides have one type.
  private static Object apply(Expr expression, Object first, Object second) {
    if (expression instanceof Expr.IsNull) {
      return first == null;
    }
    if (expression instanceof Expr.Compare compare
        && compare.comparison() == Comparison.NOT_DISTINCT) {
      return Objects.equals(first, second);
    }
    if (first == null || second == null) {
      return null;
    }
    if (expression instanceof Expr.Compare compare) {
      return compare.comparison().holds(((Comparable<Object>) first).compareTo(second));
    }
    if (expression instanceof Expr.In in) {
      List<Object> values = in.values().stream().map(Expr.Literal::value).toList();
      return (!values.contains(first) && values.contains(null))
          ? null
          : (Object) values.contains(first);
    }
    if (expression instanceof Expr.Not) {
      return !(Boolean) first;
    }
    if (first instanceof String text) {
      return text + second;
    }
    BigDecimal a = new BigDecimal(first.toString());
    BigDecimal b = new BigDecimal(second.toString());
    BigDecimal exact =
        switch (expression instanceof Expr.Call call ? call.function() : "cast") {
          case "+" -> a.add(b);
          case "-" -> a.subtract(b);
          case "*" -> a.multiply(b);
          case "%" -> b.signum() == 0 ? null : a.remainder(b);
          case "div" -> b.signum() == 0 ? null : a.divideToIntegralValue(b);
          default -> a;
        };
    return exact == null ? null : fit(exact, expression.type());
  }

  private static Object fit(BigDecimal exact, Type type) {
    BigDecimal scaled = exact.setScale(type.scale(), RoundingMode.HALF_UP);
    if (type.isInteger()) {
      return type.equals(Type.INTEGER) ? (long) scaled.intValueExact() : scaled.longValueExact();
    }
    if (scaled.precision() > type.precision()) {
      throw new ArithmeticException();
    }
    return scaled;
  }
}
