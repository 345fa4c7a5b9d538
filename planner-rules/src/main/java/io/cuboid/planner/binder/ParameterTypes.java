package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Comparisons;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The type that each {@code ?} is expected to have, for metadata. Its argument may have another.
 */
final class ParameterTypes {
  private static final Set<String> OF_ONE_TYPE =
      Set.of(
          "in",
          "between",
          "cast",
          "coalesce",
          "nullif",
          "greatest",
          "least",
          "+",
          "-",
          "*",
          "/",
          "%");

  private final Map<Integer, Type> expected = new HashMap<>();

  /** A parameter among operands of one type is expected to have that type. */
  void expect(String function, List<BoundExpr> operands) {
    if (OF_ONE_TYPE.contains(function) || Comparisons.named(function).isPresent()) {
      operands.stream()
          .map(BoundExpr::type)
          .filter(type -> !type.equals(Type.NULL))
          .findFirst()
          .ifPresent(type -> operands.forEach(operand -> expect(operand.expression(), type)));
    }
  }

  void expect(Expr value, Type type) {
    if (value instanceof Deferred.Parameter parameter) {
      expected.putIfAbsent(parameter.index(), type);
    }
  }

  List<Type> list(int count) {
    return IntStream.range(0, count)
        .mapToObj(index -> expected.getOrDefault(index, Type.VARCHAR))
        .toList();
  }
}
