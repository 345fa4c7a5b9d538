package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.PushdownRequest;
import io.cuboid.spi.remote.RowStream;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An accepted pushdown: the requests that it may send, and the choice among them when it runs. */
final class SearchScan implements ScanHandle {
  private final PushdownRequest pushdown;
  private final IndexTable index;
  private final List<IndexField> fields;
  private final ZoneId zone;
  private final @Nullable CompositeAggregation grouping;
  private final @Nullable TopNOrder ranking;
  private final ExactnessChecks checks;
  private final ObjectNode query;

  /** Throws a {@link UnsupportedPushdown} for what the server cannot do exactly. */
  SearchScan(PushdownRequest pushdown, List<SortKey> order) {
    this.pushdown = pushdown;
    index = (IndexTable) pushdown.scan().table();
    fields = pushdown.scan().fields().stream().map(index.fields()::get).toList();
    zone = index.source().zone();
    query = QueryWriter.exact(pushdown.conditions(), fields, zone);
    grouping =
        pushdown.aggregate() == null
            ? null
            : new CompositeAggregation(pushdown.aggregate(), fields, zone);
    ranking = order.isEmpty() ? null : new TopNOrder(order, pushdown, fields, zone);
    checks = new ExactnessChecks(index, fields);
    if (pushdown.offset() > 0) {
      throw new UnsupportedPushdown("the server cannot skip more than 10,000 rows");
    }
  }

  @Override
  public List<String> describe() {
    List<Expr> conditions = pushdown.conditions();
    ObjectNode candidates = QueryWriter.lenient(conditions, fields, zone);
    List<String> lines = new ArrayList<>(List.of("POST " + PointInTime.opening(index)));
    Stream.concat(
            checks.gapsRequest(columns(results(), conditions)).stream(),
            checks.valuesRequest(candidates, columns(computed(), conditions), bounds()).stream())
        .forEach(request -> lines.add("check: POST " + PointInTime.SEARCH + " " + request));
    List<ObjectNode> requests =
        grouping == null
            ? DocumentPages.requests(
                index, fields, columns(results(), List.of()), query, sort(), pushdown.limit())
            : List.of(BucketPages.request(index, fields, grouping, query));
    requests.forEach(request -> lines.add("POST " + PointInTime.SEARCH + " " + request));
    return lines;
  }

  @Override
  public Splits open(ScanContext context) {
    List<Expr.ColumnRef> outputs =
        pushdown.aggregate() == null
            ? pushdown.outputs()
            : SearchRow.allOf(pushdown.aggregate().types());
    return RowStream.asSplits(
        () ->
            new SearchRowStream(
                new PointInTime(index, context.cancellation()),
                view -> pages(view, context),
                outputs,
                pushdown.limit(),
                context));
  }

  /** Leaves to the server all that the checks allow, and does the rest over its documents. */
  private RowPages pages(PointInTime view, ScanContext context) {
    List<Integer> used = columns(results(), pushdown.conditions());
    requireReadable(used, context.cancellation());
    List<IndexField> readable = checks.withoutGaps(used, view);
    Predicate<IntStream> intact =
        columns -> columns.allMatch(column -> readable.get(column) == fields.get(column));
    List<Expr> sent = new ArrayList<>();
    List<Expr> kept = new ArrayList<>();
    pushdown
        .conditions()
        .forEach(
            condition ->
                (intact.test(condition.references().stream()) ? sent : kept).add(condition));

    boolean asPlanned = kept.isEmpty() && intact.test(computed());
    asPlanned &=
        checks.valuesAreExact(
            QueryWriter.lenient(sent, fields, zone),
            columns(asPlanned ? computed() : IntStream.empty(), sent),
            asPlanned ? bounds() : List.of(),
            view);
    ObjectNode filter = QueryWriter.exact(sent, fields, zone);
    CompositeAggregation by = grouping;
    if (by != null && asPlanned) {
      return merged(
          by, () -> new BucketPages(index, fields, by, filter, view), by.isClustered(), context);
    }
    List<ObjectNode> sort = asPlanned ? sort() : List.of();
    long limit = asPlanned ? pushdown.limit() : Plan.Limit.ALL;
    Supplier<RowPages> documents =
        () -> {
          RowPages matches =
              new DocumentPages(
                  index, readable, columns(results(), kept), filter, sort, limit, view);
          return kept.isEmpty()
              ? matches
              : matches.filter(context.evaluator().compile(Expr.allOf(kept)), scanned());
        };
    if (by != null) {
      return merged(by, documents, false, context);
    }
    return ranking == null ? documents.get() : ranking.first(documents.get());
  }

  private RowPages merged(
      CompositeAggregation by, Supplier<RowPages> input, boolean clustered, ScanContext context) {
    List<CompiledExpr> keys = by.keys().stream().map(context.evaluator()::compile).toList();
    return new GroupMerger(index.qualifiedName(), input, scanned(), keys, by.measures(), clustered);
  }

  private List<Expr.ColumnRef> scanned() {
    return SearchRow.allOf(pushdown.scan().types());
  }

  /** An index may have joined the table, with another mapping, since the query was planned. */
  private void requireReadable(List<Integer> columns, Cancellation cancellation) {
    if (columns.isEmpty()) {
      return;
    }
    Set<IndexField> current =
        Set.copyOf(Mappings.fields(index.source().cluster().mappings(index.path(), cancellation)));
    for (int column : columns) {
      IndexField field = fields.get(column);
      if (field.problem() != null) {
        throw index.error(SqlState.TYPE_MISMATCH, field, field.problem());
      }
      if (!current.contains(field)) {
        throw index.error(SqlState.SOURCE_FAILED, field, "has changed; run the statement again");
      }
    }
  }

  /** The columns that the result is made of. */
  private IntStream results() {
    return grouping == null
        ? IntStream.concat(pushdown.outputs().stream().mapToInt(Expr.ColumnRef::index), computed())
        : grouping.columns();
  }

  /** The columns that the server is to aggregate or sort. */
  private IntStream computed() {
    if (grouping != null) {
      return grouping.columns();
    }
    return ranking == null ? IntStream.empty() : ranking.columns();
  }

  private List<ExactnessChecks.Bound> bounds() {
    if (grouping != null) {
      return checks.boundsFor(grouping.measures());
    }
    return ranking == null ? List.of() : ranking.bounds();
  }

  private List<ObjectNode> sort() {
    return ranking == null ? List.of() : ranking.sort();
  }

  private static List<Integer> columns(IntStream columns, List<Expr> conditions) {
    return IntStream.concat(columns, Expr.allOf(conditions).references().stream())
        .distinct()
        .sorted()
        .boxed()
        .toList();
  }
}
