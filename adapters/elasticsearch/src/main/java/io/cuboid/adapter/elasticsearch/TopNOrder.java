package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.remote.PushdownRequest;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The order of a top-N over documents. */
final class TopNOrder {
  private static final Map<Type, String> MAPPED_AS =
      Map.of(
          Type.BOOLEAN, "boolean",
          Type.TINYINT, "byte",
          Type.SMALLINT, "short",
          Type.INTEGER, "integer",
          Type.BIGINT, "long",
          Type.REAL, "float",
          Type.DOUBLE, "double",
          Type.TIMESTAMP, "date",
          Type.VARCHAR, "keyword");

  private final List<Expr.ColumnRef> columns = new ArrayList<>();
  private final List<ObjectNode> sort = new ArrayList<>();
  private final List<SortKey> keys;
  private final long limit;

  /**
   * The keys read the request's outputs. Throws {@link UnsupportedPushdown} if the server's order
   * would differ from Cuboid's.
   */
  TopNOrder(List<SortKey> keys, PushdownRequest request, List<IndexField> fields, ZoneId zone) {
    this.keys = keys;
    limit = request.limit();
    if (request.aggregate() != null) {
      throw new UnsupportedPushdown("the server can only estimate which groups come first");
    }
    if (limit > DocumentPages.PAGE_DOCUMENTS) {
      throw new UnsupportedPushdown(
          "the server is asked to rank at most " + DocumentPages.PAGE_DOCUMENTS + " rows");
    }
    for (SortKey key : keys) {
      if (!(key.value().substitute(request.outputs()::get) instanceof Expr.ColumnRef column)) {
        throw new UnsupportedPushdown(
            "the server sorts by fields, not by values computed from them");
      }
      IndexField field = fields.get(column.index());
      if (!sortsAlike(field, columns.size() == keys.size() - 1, zone)) {
        throw new UnsupportedPushdown(
            "the server does not order '" + field.name() + "' as Cuboid does");
      }
      add(key, column, field);
    }
  }

  /** The columns of the scan that it sorts by. */
  IntStream columns() {
    return columns.stream().mapToInt(Expr.ColumnRef::index);
  }

  /** The terms of a request's {@code sort}. */
  List<ObjectNode> sort() {
    return sort;
  }

  /** The server sorts a missing integer as the type's extreme, so no real one may be that. */
  List<ExactnessChecks.Bound> bounds() {
    return columns.stream()
        .filter(column -> List.of(Type.INTEGER, Type.BIGINT).contains(column.type()))
        .map(
            column ->
                new ExactnessChecks.Bound(
                    column.index(),
                    column.type().equals(Type.INTEGER) ? Integer.MAX_VALUE : 0x1p63,
                    false))
        .toList();
  }

  /** The first of any number of rows, as one page. */
  RowPages first(RowPages input) {
    List<SearchRow> best = new ArrayList<>();
    for (List<SearchRow> page = input.next(); page != null; page = input.next()) {
      best.addAll(page);
      best.sort(this::compare);
      best.subList((int) Math.min(limit, best.size()), best.size()).clear();
    }
    Iterator<List<SearchRow>> only = List.of(best).iterator();
    return () -> only.hasNext() ? only.next() : null;
  }

  private static boolean sortsAlike(IndexField field, boolean lastKey, ZoneId zone) {
    boolean exact =
        field
            .traits()
            .containsAll(
                Set.of(
                    IndexField.Trait.FILTERABLE,
                    IndexField.Trait.GROUPABLE,
                    IndexField.Trait.COARSE));
    // The server puts -0.0 below 0.0, and a zone's clocks may go back.
    return exact
        && (lastKey || !field.type().isFloating())
        && (zone instanceof ZoneOffset || !field.type().equals(Type.TIMESTAMP));
  }

  private void add(SortKey key, Expr.ColumnRef column, IndexField field) {
    columns.add(column);
    ObjectNode term =
        SearchJson.object()
            .put("order", key.descending() ? "desc" : "asc")
            .put("missing", key.nullsFirst() ? "_first" : "_last")
            .put("unmapped_type", MAPPED_AS.get(field.type()));
    if (field.type().equals(Type.TIMESTAMP)) {
      // Given _last, the server skips shards by printing dates and parsing them back, which fails.
      term.put("missing", key.nullsFirst() == key.descending() ? Long.MAX_VALUE : Long.MIN_VALUE);
    }
    sort.add(SearchJson.object(field.indexed(), term));
  }

  private int compare(SearchRow a, SearchRow b) {
    int order = 0;
    for (int at = 0; at < keys.size() && order == 0; at++) {
      SortKey key = keys.get(at);
      Object first = a.values()[columns.get(at).index()];
      Object second = b.values()[columns.get(at).index()];
      order =
          first == null || second == null
              ? Boolean.compare(first == null, second == null) * (key.nullsFirst() ? -1 : 1)
              : Integer.signum(BucketAccumulator.compare(first, second))
                  * (key.descending() ? -1 : 1);
    }
    return order;
  }
}
