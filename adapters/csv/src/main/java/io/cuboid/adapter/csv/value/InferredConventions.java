package io.cuboid.adapter.csv.value;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The decimal mark and date order that some columns of a file prove, which then decide for its
 * ambiguous columns.
 */
public final class InferredConventions {
  final @Nullable DecimalMark mark;
  final @Nullable DateOrder order;

  private InferredConventions(@Nullable DecimalMark mark, @Nullable DateOrder order) {
    this.mark = mark;
    this.order = order;
  }

  public static InferredConventions of(List<ColumnEvidence> columns) {
    return new InferredConventions(
        unanimous(columns, ColumnEvidence::provenMark),
        unanimous(columns, ColumnEvidence::provenOrder));
  }

  /** These conventions, falling back on {@code wider} where they prove nothing. */
  public InferredConventions or(InferredConventions wider) {
    return new InferredConventions(
        mark == null ? wider.mark : mark, order == null ? wider.order : order);
  }

  /** "day first" or "month first", if the columns prove either. */
  public @Nullable String showOrder() {
    return order == null ? null : order == DateOrder.DAY_FIRST ? "day first" : "month first";
  }

  private static <T> @Nullable T unanimous(
      List<ColumnEvidence> columns, Function<ColumnEvidence, @Nullable T> proof) {
    List<T> proven = columns.stream().<T>map(proof).filter(Objects::nonNull).distinct().toList();
    return proven.size() == 1 ? proven.get(0) : null;
  }
}
