package io.cuboid.adapter.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One SELECT while it is being built. {@link PlanWriter} adds a plan's nodes to it in turn. */
final class SelectBuilder {
  /** One term of ORDER BY. */
  record Order(RemoteColumn key, boolean descending, boolean nullsFirst) {}

  final String from;
  final List<String> conditions = new ArrayList<>();
  List<RemoteColumn> columns;
  List<Order> order = List.of();

  /** The GROUP BY clause, which is empty for an aggregate without keys. */
  @Nullable String grouping;

  String limit = "";

  SelectBuilder(String from, List<RemoteColumn> columns) {
    this.from = from;
    this.columns = columns;
  }

  /**
   * Whether it has no GROUP BY and no LIMIT yet, so that a further clause applies to its result.
   */
  boolean isOpen() {
    return grouping == null && limit.isEmpty();
  }

  String sql(List<String> items, Dialect dialect, boolean ordered) {
    String anything = grouping == null ? "1" : "COUNT(*)";
    return "SELECT "
        + (items.isEmpty() ? anything + " AS unused" : String.join(", ", items))
        + " FROM "
        + from
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + Objects.requireNonNullElse(grouping, "")
        + (order.isEmpty() || !ordered
            ? ""
            : order.stream()
                .map(term -> sql(term, dialect))
                .collect(joining(", ", " ORDER BY ", "")))
        + limit;
  }

  private static String sql(Order term, Dialect dialect) {
    String key = term.key().comparable();
    String direction = term.descending() ? " DESC" : "";
    // Without NULLS FIRST or LAST, an index can give the order.
    boolean nullable = term.key().column().nullable();
    if (!dialect.has(DialectFeature.NULL_ORDER)) {
      boolean natural = !nullable || term.nullsFirst() != term.descending();
      return (natural ? "" : key + " IS NULL" + direction + ", ") + key + direction;
    }
    String suffix =
        direction + (!nullable ? "" : term.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    boolean nan =
        term.key().column().type().isFloating() && dialect.has(DialectFeature.UNORDERED_NAN);
    return (nan ? "is_nan(" + key + ")" + suffix + ", " : "") + key + suffix;
  }
}
