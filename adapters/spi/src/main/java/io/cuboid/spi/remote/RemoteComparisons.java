package io.cuboid.spi.remote;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Restates comparisons in terms of the values that a server stores. */
public final class RemoteComparisons {
  private RemoteComparisons() {}

  /** The comparison with its constant, if it has one, on the right. */
  public static Expr.Compare constantLast(Expr.Compare compare) {
    return compare.left() instanceof Expr.Literal
        ? new Expr.Compare(
            compare.comparison().swapped(),
            /* left= */ compare.right(),
            /* right= */ compare.left())
        : compare;
  }

  /** The expression without the casts around it that change no value and cannot fail. */
  public static Expr withoutWidening(Expr expression) {
    return expression instanceof Expr.Cast cast && widens(cast.operand().type(), cast.type())
        ? withoutWidening(cast.operand())
        : expression;
  }

  /** The UTC time at which the zone's clocks show {@code local}; refused unless there is one. */
  public static LocalDateTime inUtc(LocalDateTime local, ZoneId zone) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new UnsupportedPushdown("the clocks of " + zone + " skip or repeat " + local);
    }
    return local.minusSeconds(offsets.get(0).getTotalSeconds());
  }

  /** Refuses a date that servers spell or store in different ways. */
  public static void requireCommonEra(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw new UnsupportedPushdown("the date " + date + " is outside the years 1 to 9999");
    }
  }

  private static boolean widens(Type from, Type to) {
    if (from.isExact() && to.isExact()) {
      Type narrow = from.asDecimal();
      Type wide = to.asDecimal();
      return to.isInteger()
          ? from.isInteger() && wide.precision() >= narrow.precision()
          : wide.scale() >= narrow.scale()
              && wide.precision() - wide.scale() >= narrow.precision() - narrow.scale();
    }
    if (to.equals(Type.DOUBLE)) {
      return from.isFloating() || (from.isInteger() && !from.equals(Type.BIGINT));
    }
    return from.equals(Type.DATE) && to.equals(Type.TIMESTAMP);
  }
}
