package io.cuboid.planner.fact;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** A grouping key that truncates a date or timestamp, {@code moment}, to a grain. */
public record DateTruncation(Expr moment, TimeGrain grain) {
  public static Optional<DateTruncation> of(Expr key) {
    Expr inner = uncast(key);
    if (inner instanceof Expr.Call call && call.function().equals("date_trunc")) {
      Expr moment = call.operands().get(1);
      return TimeGrain.constantWithin(call)
          .flatMap(
              grain ->
                  grain != TimeGrain.HOUR
                      ? Optional.of(new DateTruncation(uncast(moment), grain))
                      : key.equals(call)
                          ? Optional.of(new DateTruncation(moment, grain))
                          : ofDay(key, uncast(moment)));
    }
    return ofDay(key, inner);
  }

  private static Optional<DateTruncation> ofDay(Expr key, Expr moment) {
    return key.type().equals(Type.DATE) && isDateOrTimestamp(moment)
        ? Optional.of(new DateTruncation(moment, TimeGrain.DAY))
        : Optional.empty();
  }

  /**
   * Rewrites a function or comparison of the moment over the truncated key, if the result is the
   * same.
   *
   * @param key the column that holds this key
   */
  Optional<Expr> rewrite(Expr value, Expr key) {
    List<Expr> read =
        value.operands().stream().filter(operand -> !(operand instanceof Expr.Literal)).toList();
    if (read.size() != 1 || !uncast(read.get(0)).equals(moment)) {
      return Optional.empty();
    }
    boolean same =
        value instanceof Expr.Compare compare
            ? splitsBetweenUnits(compare)
            : value instanceof Expr.IsNull
                || TimeGrain.constantWithin(value).filter(grain::fitsIn).isPresent();
    return same ? Optional.of(replace(value, key.as(moment.type()))) : Optional.empty();
  }

  private Expr replace(Expr value, Expr start) {
    return value.equals(moment) ? start : value.mapOperands(operand -> replace(operand, start));
  }

  private boolean splitsBetweenUnits(Expr.Compare compare) {
    if (compare.left() instanceof Expr.Literal) {
      return splitsBetweenUnits(
          new Expr.Compare(compare.comparison().swapped(), compare.right(), compare.left()));
    }
    Object value = compare.right() instanceof Expr.Literal literal ? literal.value() : null;
    if (value == null) {
      return false;
    }
    LocalDateTime bound =
        value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value;
    // The first moment on the later side of the comparison.
    LocalDateTime first =
        switch (compare.comparison()) {
          case LESS, GREATER_OR_EQUAL -> bound;
          case LESS_OR_EQUAL, GREATER -> bound.plusNanos(1_000);
          default -> null;
        };
    if (first == null) {
      return false;
    }
    boolean ofDays = compare.left().type().equals(Type.DATE) || moment.type().equals(Type.DATE);
    return grain.startsAt(
        ofDays ? first.minusNanos(1).toLocalDate().plusDays(1).atStartOfDay() : first);
  }

  /** Strips the conversions between DATE and TIMESTAMP around a value. */
  private static Expr uncast(Expr value) {
    boolean converts =
        value instanceof Expr.Cast
            || (value instanceof Expr.Call call && call.function().equals("to_date"));
    return converts
            && isDateOrTimestamp(value)
            && value.operands().size() == 1
            && isDateOrTimestamp(value.operands().get(0))
        ? uncast(value.operands().get(0))
        : value;
  }

  public static boolean isDateOrTimestamp(Expr value) {
    return value.type().equals(Type.DATE) || value.type().equals(Type.TIMESTAMP);
  }
}
