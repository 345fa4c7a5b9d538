package io.cuboid.adapter.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One aggregate of one group, merged from buckets or documents. */
final class BucketAccumulator {
  private static final Comparator<String> BY_CODE_POINT =
      Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);

  private final AggregateCall call;
  private final Set<Object> seen;
  private @Nullable Object last;
  private long count;
  private @Nullable Object value;

  BucketAccumulator(AggregateCall call) {
    this.call = call;
    seen = call.distinct() ? new HashSet<>() : Set.of();
  }

  /** The form in which equal values are equal objects: -0.0 is 0.0. */
  static Object canonical(Object value) {
    return value instanceof Double number ? (Object) (number + 0.0) : value;
  }

  /** Adds {@code count} values, given as their sum, least or greatest. */
  void add(Object part, long count) {
    if (call.distinct()) {
      last = canonical(part);
      if (!seen.add(last)) {
        return;
      }
    }
    this.count += call.distinct() ? 1 : count;
    value =
        switch (call.function()) {
          case "sum", "avg" -> plus(part);
          case "min" -> value == null || compare(part, value) < 0 ? part : value;
          case "max" -> value == null || compare(part, value) > 0 ? part : value;
          default -> null;
        };
  }

  /** How many distinct values it holds in memory. */
  int remembered() {
    return seen.size();
  }

  /** When distinct values come in order, only the last can come again. */
  void forgetAllButLast() {
    if (last != null) {
      seen.retainAll(Set.of(last));
    }
  }

  @Nullable Object result() {
    if (call.function().equals("count")) {
      return count;
    }
    if (value instanceof Number sum && call.function().equals("avg")) {
      return sum.doubleValue() / (double) count;
    }
    if (value instanceof BigDecimal sum && call.type().isInteger()) {
      if (sum.toBigInteger().bitLength() >= Long.SIZE) {
        throw SqlState.OUT_OF_RANGE.error("The sum " + sum + " is out of range for BIGINT");
      }
      return sum.longValue();
    }
    return value;
  }

  private Object plus(Object part) {
    if (part instanceof Double term) {
      return value instanceof Double sum ? sum + term : term;
    }
    BigDecimal term = BigDecimal.valueOf((Long) part);
    return value instanceof BigDecimal sum ? sum.add(term) : term;
  }

  @SuppressWarnings("unchecked") // Both are values of one column.
  static int compare(Object a, Object b) {
    return a instanceof String text
        ? BY_CODE_POINT.compare(text, (String) b)
        : ((Comparable<Object>) a).compareTo(b);
  }
}
