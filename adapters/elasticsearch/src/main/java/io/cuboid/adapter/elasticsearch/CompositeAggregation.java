package io.cuboid.adapter.elasticsearch;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps an aggregate to a composite aggregation. The server groups by the fields that the keys read,
 * and dates by the coarsest unit that will do. Cuboid computes the keys from each bucket and merges
 * buckets with equal keys.
 */
final class CompositeAggregation {
  private static final Set<String> FUNCTIONS = Set.of("count", "sum", "avg", "min", "max");

  /** The unit that a date part, or a {@code date_trunc} to it, depends on. */
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "year", ChronoUnit.YEARS,
          "quarter", ChronoUnit.MONTHS,
          "month", ChronoUnit.MONTHS,
          "week", ChronoUnit.DAYS,
          "day", ChronoUnit.DAYS,
          "hour", ChronoUnit.HOURS);

  /** Stands for a field grouped by its whole value, of whatever type. */
  static final ChronoUnit WHOLE = ChronoUnit.NANOS;

  private final Plan.Aggregate aggregate;
  private final List<IndexField> fields;
  private final ZoneId zone;
  private final Map<Integer, ChronoUnit> sources = new LinkedHashMap<>();
  private final List<FieldAggregate> measures = new ArrayList<>();

  CompositeAggregation(Plan.Aggregate aggregate, List<IndexField> fields, ZoneId zone) {
    this.aggregate = aggregate;
    this.fields = fields;
    this.zone = zone;
    aggregate.keys().forEach(key -> addKey(key, true));
    int keySources = sources.size();
    aggregate.calls().forEach(this::addCall);
    if (sources.size() > keySources + 1) {
      throw new UnsupportedPushdown(
          "listing the distinct values of several fields would take longer than a scan");
    }
  }

  List<Expr> keys() {
    return aggregate.keys();
  }

  /** The columns that the server groups by, in order, each with its unit. */
  Map<Integer, ChronoUnit> sources() {
    return sources;
  }

  List<FieldAggregate> measures() {
    return measures;
  }

  /** The columns that it reads. */
  IntStream columns() {
    return IntStream.concat(
        sources.keySet().stream().mapToInt(column -> column),
        measures.stream().mapToInt(FieldAggregate::column).filter(column -> column >= 0));
  }

  /** Whether the buckets of a group come together, with the values of a DISTINCT in order. */
  boolean isClustered() {
    // -0.0 and 0.0 are two buckets of one key.
    return keys().stream()
        .allMatch(key -> key instanceof Expr.ColumnRef && !key.type().isFloating());
  }

  private void addKey(Expr key, boolean whole) {
    ChronoUnit unit = unitOf(key);
    if (unit != null
        && key.operands().get(key.operands().size() - 1) instanceof Expr.ColumnRef column
        && column.type().equals(Type.TIMESTAMP)) {
      addSource(column, unit);
    } else if (key instanceof Expr.ColumnRef column) {
      if (!whole && !List.of(Type.VARCHAR, Type.BOOLEAN).contains(key.type())) {
        throw new UnsupportedPushdown(
            "the server cannot compute the key from '" + fields.get(column.index()).name() + "'");
      }
      addSource(column, WHOLE);
    } else if (key.isDeterministic()) {
      key.operands().forEach(operand -> addKey(operand, false));
    } else {
      throw new UnsupportedPushdown("the key differs from one evaluation to the next");
    }
  }

  private static @Nullable ChronoUnit unitOf(Expr key) {
    if (key instanceof Expr.Call call) {
      return call.function().equals("date_trunc")
              && call.operands().get(0) instanceof Expr.Literal unit
          ? UNITS.get(String.valueOf(unit.value()))
          : UNITS.get(call.function());
    }
    return key instanceof Expr.Cast && key.type().equals(Type.DATE) ? ChronoUnit.DAYS : null;
  }

  private void addCall(AggregateCall call) {
    if (!FUNCTIONS.contains(call.function()) || call.isFiltered() || call.arguments().size() > 1) {
      throw new UnsupportedPushdown("the server has no exact form of this " + call.function());
    }
    if (call.arguments().isEmpty()) {
      measures.add(new FieldAggregate(call, -1, false));
      return;
    }
    if (!(call.arguments().get(0) instanceof Expr.ColumnRef column)) {
      throw new UnsupportedPushdown("the server aggregates fields, not values computed from them");
    }
    boolean counts = call.function().equals("count");
    boolean numeric = column.type().isNumeric() || column.type().equals(Type.TIMESTAMP);
    boolean metric = !call.distinct() && (counts || numeric);
    if (metric) {
      requireGroupable(column, !counts);
      if (!counts) {
        requireCoarse(column);
      }
    } else {
      addSource(column, WHOLE);
    }
    measures.add(new FieldAggregate(call, column.index(), metric));
  }

  private void addSource(Expr.ColumnRef column, ChronoUnit unit) {
    requireGroupable(column, true);
    if (unit == WHOLE) {
      requireCoarse(column);
    }
    sources.merge(column.index(), unit, (a, b) -> a.compareTo(b) < 0 ? a : b);
  }

  private void requireCoarse(Expr.ColumnRef column) {
    IndexField field = fields.get(column.index());
    if (!field.is(IndexField.Trait.COARSE)) {
      throw new UnsupportedPushdown("the server would cut '" + field.name() + "' to milliseconds");
    }
  }

  private void requireGroupable(Expr.ColumnRef column, boolean valuesMatter) {
    IndexField field = fields.get(column.index());
    if (!field.is(IndexField.Trait.GROUPABLE)) {
      throw new UnsupportedPushdown(
          "'" + field.name() + "' has no doc values equal to what Cuboid reads");
    }
    if (valuesMatter && field.type().equals(Type.TIMESTAMP) && !(zone instanceof ZoneOffset)) {
      throw new UnsupportedPushdown(
          "the server may not share Cuboid's view of the clock changes of " + zone);
    }
  }
}
