package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** A comparison of a column's year, or of a timestamp's date, becomes a range of the column. */
final class UnwrapDateParts {
  private static final int LAST_YEAR = 9998;

  private UnwrapDateParts() {}

  static Optional<Expr> apply(Expr.Compare compare, Expr.Literal constant) {
    List<Expr> operands = compare.left().operands();
    if (operands.size() != 1
        || !(operands.get(0) instanceof Expr.ColumnRef column)
        || !List.of(Type.DATE, Type.TIMESTAMP).contains(column.type())) {
      return Optional.empty();
    }
    if (compare.left() instanceof Expr.Cast
        && constant.value() instanceof LocalDate day
        && isUsual(day.getYear())) {
      return range(compare.comparison(), column, day, day.plusDays(1));
    }
    if (compare.left() instanceof Expr.Call call
        && call.function().equals("year")
        && constant.value() instanceof Long year
        && isUsual(year)) {
      LocalDate start = LocalDate.of(Math.toIntExact(year), 1, 1);
      return range(compare.comparison(), column, start, start.plusYears(1));
    }
    return Optional.empty();
  }

  private static boolean isUsual(long year) {
    return year >= 1 && year <= LAST_YEAR;
  }

  private static Optional<Expr> range(
      Comparison comparison, Expr column, LocalDate start, LocalDate end) {
    Expr fromStart = from(column, start);
    Expr fromEnd = from(column, end);
    return switch (comparison) {
      case EQUAL -> Optional.of(Logic.and(List.of(fromStart, Logic.not(fromEnd))));
      case LESS -> Optional.of(Logic.not(fromStart));
      case LESS_OR_EQUAL -> Optional.of(Logic.not(fromEnd));
      case GREATER -> Optional.of(fromEnd);
      case GREATER_OR_EQUAL -> Optional.of(fromStart);
      case NOT_EQUAL, NOT_DISTINCT -> Optional.empty();
    };
  }

  private static Expr from(Expr column, LocalDate day) {
    Object bound = column.type().equals(Type.DATE) ? day : day.atStartOfDay();
    return new Expr.Compare(
        Comparison.GREATER_OR_EQUAL, column, new Expr.Literal(bound, column.type()));
  }
}
