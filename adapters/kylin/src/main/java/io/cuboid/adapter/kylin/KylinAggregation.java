package io.cuboid.adapter.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.PushdownRequest;
import io.cuboid.spi.remote.RemoteComparisons;
import io.cuboid.spi.remote.RowStream;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One grouped query, whose whole result comes in one reply. */
final class KylinAggregation implements ScanHandle {
  /** Sent as a LIMIT, too: Kylin may add its own to a query that has none, and not say so. */
  private static final int MAX_GROUPS = 500_000;

  /**
   * The measures that a cube must hold for each aggregate. Every cube counts its rows, and the
   * extremes of a dimension are exact without a measure.
   */
  private static final Map<String, List<String>> NEEDED_MEASURES =
      Map.of("count", List.of("COUNT"), "sum", List.of("SUM"), "avg", List.of("SUM", "COUNT"));

  private final KylinClient api;
  private final String table;
  private final KylinClient.TableMeta meta;
  private final List<Type> types;
  private final boolean keyless;
  private final List<String> items = new ArrayList<>();
  private final List<ResultColumn> outputs = new ArrayList<>();
  private final String sql;
  private final Set<String> keys = new TreeSet<>();

  private final List<KylinCube.Measure> measures = new ArrayList<>();

  /** Makes one value of the result from a row of the reply. */
  private interface ResultColumn {
    @Nullable Object of(JsonNode row);
  }

  /** Throws a {@link UnsupportedPushdown} for what Kylin cannot do exactly. */
  KylinAggregation(
      KylinClient api,
      KylinSqlWriter writer,
      String from,
      Plan.Aggregate aggregate,
      PushdownRequest request) {
    this.api = api;
    table = request.scan().table().qualifiedName();
    meta = ((KylinTable) request.scan().table()).meta();
    types = aggregate.types();
    keyless = aggregate.keys().isEmpty();
    if (request.offset() > 0 || request.limit() == 0) {
      throw new UnsupportedPushdown(
          "Kylin is sent only limits of one row or more, without an offset");
    }
    aggregate.keys().forEach(key -> outputs.add(select(writer.column(key), key.type())));
    aggregate.keys().forEach(key -> keys.add(Names.key(writer.name(key))));
    String groupBy = keyless ? "" : " GROUP BY " + String.join(", ", items);
    aggregate.calls().forEach(call -> outputs.add(measure(call, writer)));
    if (items.isEmpty()) {
      items.add("COUNT(*)");
    }
    long limit = Math.min(request.limit(), MAX_GROUPS + 1);
    sql = "SELECT " + String.join(", ", items) + from + groupBy + " LIMIT " + limit;
  }

  @Override
  public List<String> describe() {
    return List.of("POST " + KylinClient.QUERY + " " + sql);
  }

  @Override
  public Splits open(ScanContext context) {
    return RowStream.asSplits(() -> new Groups(context));
  }

  private ResultColumn measure(AggregateCall call, KylinSqlWriter writer) {
    if (call.distinct()) {
      throw new UnsupportedPushdown("a cube may only estimate distinct values");
    }
    if (call.isFiltered()) {
      throw new UnsupportedPushdown("a cube has no measure with a FILTER");
    }
    if (call.arguments().isEmpty() && call.function().equals("count")) {
      return count("(*)");
    }
    Expr column = RemoteComparisons.withoutWidening(call.arguments().get(0));
    String argument = "(" + writer.column(column) + ")";
    for (String function : NEEDED_MEASURES.getOrDefault(call.function(), List.of())) {
      measures.add(new KylinCube.Measure(function, Set.of(Names.key(writer.name(column)))));
    }
    return switch (call.function()) {
      case "count" -> count(argument);
      case "sum", "min", "max" ->
          select(call.function().toUpperCase(Locale.ROOT) + argument, call.type());
      case "avg" -> average(select("SUM" + argument, Type.DOUBLE), count(argument));
      default ->
          throw new UnsupportedPushdown("a cube has no exact measure for " + call.function());
    };
  }

  /** Kylin adds up stored counts, and so may give NULL for none. */
  private ResultColumn count(String argument) {
    ResultColumn count = select("COUNT" + argument, Type.BIGINT);
    return row -> Objects.requireNonNullElse(count.of(row), 0L);
  }

  private static ResultColumn average(ResultColumn sum, ResultColumn count) {
    return row ->
        sum.of(row) instanceof Double total && count.of(row) instanceof Long terms && terms > 0
            ? (Object) (total / terms)
            : null;
  }

  private ResultColumn select(String item, Type type) {
    if (!items.contains(item)) {
      items.add(item);
    }
    int position = items.indexOf(item);
    return row -> row.hasNonNull(position) ? parse(row.get(position).asText(), type, item) : null;
  }

  private Object parse(String text, Type type, String item) {
    try {
      return KylinValues.parse(text, type);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw SqlState.BAD_DATA.error(
          "Kylin sent '%s' for %s of %s, which is no %s".formatted(text, item, table, type), e);
    }
  }

  /** Kylin chooses the cube, so only its reply tells which one to check. */
  private void requireExact(KylinCube cube) {
    cube.lack(meta, keys, measures)
        .ifPresent(
            lack -> {
              throw SqlState.NOT_SUPPORTED.error(
                  "Kylin has no exact answer for %s: its cube '%s' %s"
                      .formatted(table, cube.name(), lack));
            });
  }

  private final class Groups implements RowStream {
    private final ScanContext context;
    private final Iterator<JsonNode> rows;

    Groups(ScanContext context) {
      this.context = context;
      KylinClient.Result result = api.query(sql, items.size(), context.cancellation());
      if (!keys.isEmpty() || !measures.isEmpty()) {
        result.cubes().get().forEach(KylinAggregation.this::requireExact);
      }
      JsonNode reply = result.rows();
      if (reply.size() > MAX_GROUPS) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "Kylin has over "
                + MAX_GROUPS
                + " groups of "
                + table
                + ", and cannot send them in pages; filter them");
      }
      // A cube with no segment in range gives no row, even of totals.
      rows = keyless && reply.isEmpty() ? List.of(reply).iterator() : reply.iterator();
    }

    @Override
    public @Nullable Batch next() {
      context.cancellation().check();
      BatchBuilder batch = new BatchBuilder(types, context.batchRows());
      while (batch.size() < context.batchRows() && rows.hasNext()) {
        JsonNode row = rows.next();
        for (int column = 0; column < outputs.size(); column++) {
          batch.column(column).append(outputs.get(column).of(row));
        }
        batch.endRow();
      }
      return batch.size() == 0 ? null : batch.build();
    }

    @Override
    public void close() {}
  }
}
