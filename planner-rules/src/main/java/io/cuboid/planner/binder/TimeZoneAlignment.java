package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.catalog.CubeTable;
import io.cuboid.planner.catalog.Model;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has instants meet a source's timestamps in that source's zone. A TIMESTAMP carries no zone, so
 * {@code now()} and a text with an offset become constants in the database's. Where such a constant
 * meets a column that is read in another zone, the query is bound again in that one.
 */
final class TimeZoneAlignment {
  private final ZoneId database;

  /** The constants that meet the columns of each zone. */
  private final Map<ZoneId, List<Expr>> met = new HashMap<>();

  /** What a date or timestamp is computed from: columns in some zones, or else constants. */
  private record Origin(Set<ZoneId> zones, List<Expr> constants) {
    static final Origin NONE = new Origin(Set.of(), List.of());

    static Origin of(List<Origin> parts) {
      return new Origin(
          parts.stream().flatMap(part -> part.zones.stream()).collect(Collectors.toSet()),
          parts.stream().flatMap(part -> part.constants.stream()).distinct().toList());
    }
  }

  private TimeZoneAlignment(ZoneId database) {
    this.database = database.normalized();
  }

  /** {@code plan} was bound in the database's zone, and {@code rebind} binds it in another. */
  static Plan align(Plan plan, ZoneId database, Function<ZoneId, Plan> rebind) {
    TimeZoneAlignment home = new TimeZoneAlignment(database);
    if (tables(plan).allMatch(table -> home.zoneOf(table).equals(home.database))) {
      return plan;
    }
    home.columns(plan);
    Plan aligned = plan;
    Map<ZoneId, List<Expr>> wanted = new HashMap<>(home.met);
    Map<ZoneId, List<Expr>> given = home.met;
    for (ZoneId zone : home.met.keySet()) {
      if (!zone.equals(home.database)) {
        Plan rebound = rebind.apply(zone);
        TimeZoneAlignment there = new TimeZoneAlignment(database);
        there.columns(rebound);
        List<Expr> constants = there.met.getOrDefault(zone, List.of());
        if (!constants.equals(wanted.put(zone, constants))) {
          aligned = rebound;
          given = there.met;
        }
      }
    }
    if (!given.equals(wanted)) {
      throw SqlState.NOT_SUPPORTED.error(
          "The query compares the clock, or a text with an offset, with timestamps in several time zones: "
              + wanted.keySet().stream().map(ZoneId::getId).sorted().toList()
              + ". Give the database and its sources one time_zone, or write each moment without an offset");
    }
    return aligned;
  }

  private static Stream<Table> tables(Plan plan) {
    return plan.walk()
        .flatMap(node -> node instanceof Plan.Scan scan ? Stream.of(scan.table()) : Stream.of())
        .flatMap(
            table ->
                table instanceof CubeTable cube ? cube.baseTables().stream() : Stream.of(table));
  }

  private ZoneId zoneOf(Table table) {
    if (table instanceof Model) {
      return database;
    }
    Source source = Source.of(table);
    return source.hasZone() ? source.zone().normalized() : database;
  }

  /** The origin of each column, noting on the way which constants meet which zones. */
  private List<Origin> columns(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return scan.fields().stream().map(field -> column(scan.table(), field)).toList();
    } else if (plan instanceof Plan.Rows rows) {
      return byColumn(plan, rows.rows().stream().map(row -> origins(row, List.of())).toList());
    }
    List<List<Origin>> inputs = plan.inputs().stream().map(this::columns).toList();
    if (plan instanceof Plan.UnionAll) {
      return byColumn(plan, inputs);
    }
    List<Origin> read = inputs.stream().flatMap(List::stream).toList();
    List<Origin> results = new ArrayList<>();
    Plan.Aggregate aggregate = Plans.aggregation(plan).orElse(null);
    if (plan instanceof Plan.Project project) {
      return origins(project.expressions(), read);
    } else if (plan instanceof Plan.Join join) {
      origin(join.condition(), read);
      join.keys()
          .forEach(
              key ->
                  meet(
                      List.of(
                          origin(key.left(), inputs.get(0)), origin(key.right(), inputs.get(1)))));
      results.addAll(read);
    } else if (aggregate != null) {
      results.addAll(origins(aggregate.keys(), read));
      aggregate.calls().forEach(call -> results.add(result(call, read)));
      results.add(Origin.NONE); // The number of a grouping set.
    } else if (plan instanceof Plan.Window window) {
      results.addAll(read);
      window.calls().forEach(call -> results.add(result(call.call(), read)));
    } else {
      origins(Plans.expressions(plan), read);
      return read;
    }
    return results.subList(0, plan.columns().size());
  }

  private Origin column(Table table, int field) {
    Type type = table.columns().get(field).type();
    if (table instanceof CubeTable cube && cube.isDimension(field) && isDated(type)) {
      return Origin.of(
          cube.definitions(field).stream()
              .map(plan -> new TimeZoneAlignment(database).columns(plan).get(0))
              .toList());
    }
    return type.equals(Type.TIMESTAMP) ? new Origin(Set.of(zoneOf(table)), List.of()) : Origin.NONE;
  }

  private static List<Origin> byColumn(Plan plan, List<List<Origin>> rows) {
    return IntStream.range(0, plan.columns().size())
        .mapToObj(at -> Origin.of(rows.stream().map(row -> row.get(at)).toList()))
        .toList();
  }

  private Origin result(AggregateCall call, List<Origin> read) {
    Origin origin = Origin.of(origins(call.expressions().toList(), read));
    return isDated(call.type()) ? origin : Origin.NONE;
  }

  private List<Origin> origins(List<Expr> expressions, List<Origin> read) {
    return expressions.stream().map(expression -> origin(expression, read)).toList();
  }

  private Origin origin(Expr expression, List<Origin> read) {
    if (expression instanceof Expr.ColumnRef column) {
      return read.get(column.index());
    } else if (expression instanceof Expr.Literal) {
      return isDated(expression.type()) ? new Origin(Set.of(), List.of(expression)) : Origin.NONE;
    }
    List<Expr> operands = new ArrayList<>(expression.operands());
    if (expression instanceof Expr.In in) {
      operands.addAll(in.values());
    }
    Origin origin = meet(origins(operands, read));
    return isDated(expression.type()) ? origin : Origin.NONE;
  }

  private Origin meet(List<Origin> operands) {
    Origin all = Origin.of(operands);
    if (all.zones.isEmpty() || all.constants.isEmpty()) {
      return all;
    }
    all.zones.forEach(
        zone -> met.computeIfAbsent(zone, unused -> new ArrayList<>()).addAll(all.constants));
    return new Origin(all.zones, List.of());
  }

  private static boolean isDated(Type type) {
    return type.equals(Type.TIMESTAMP) || type.equals(Type.DATE);
  }
}
