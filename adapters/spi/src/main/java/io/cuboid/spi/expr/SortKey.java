package io.cuboid.spi.expr;

import java.util.function.UnaryOperator;

/** One term of an ORDER BY. NULLs go first or last whatever the direction. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {
  public SortKey map(UnaryOperator<Expr> change) {
    return new SortKey(change.apply(value), descending, nullsFirst);
  }
}
