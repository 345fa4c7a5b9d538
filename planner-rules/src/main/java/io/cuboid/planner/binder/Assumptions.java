package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * What a bound plan takes for granted. Each execution checks it by repeating the look-ups, and so
 * the checks of rights, in its own catalog.
 */
final class Assumptions {
  private final ZoneId zone;
  private final int maxGroupingSets;
  private final UntypedColumns untyped;
  private final Map<Expr, Expr.Literal> constants = new HashMap<>();

  /** In the order of the text, so that a view is checked before the tables in it. */
  private final Map<TableResolver.Lookup, Found> lookups = new LinkedHashMap<>();

  private boolean readsUntypedColumn;

  private record Found(List<Object> signature, SqlParserPos position) {}

  Assumptions(ZoneId zone, int maxGroupingSets, UntypedColumns untyped) {
    this.zone = zone;
    this.maxGroupingSets = maxGroupingSets;
    this.untyped = untyped;
  }

  /** Notes the value of an expression that decides what the query reads. */
  void add(Expr deferred, Expr.Literal value) {
    constants.put(deferred, value);
  }

  void add(TableResolver.Lookup lookup, TableResolver.Resolved found, SqlParserPos position) {
    lookups.computeIfAbsent(lookup, unused -> new Found(signature(found), position));
    readsUntypedColumn |=
        found instanceof TableResolver.Rows rows && !rows(rows).types().equals(rows.plan().types());
  }

  boolean hold(TableResolver tables, CallResolver calls, Binder.Options options) {
    if (!zone.equals(calls.zone()) || maxGroupingSets != options.maxGroupingSets()) {
      return false;
    }
    for (var constant : constants.entrySet()) {
      if (!calls.resolve(constant.getKey()).equals(constant.getValue())) {
        return false;
      }
    }
    for (var entry : lookups.entrySet()) {
      Found earlier = entry.getValue();
      TableResolver.Resolved now =
          Positions.at(earlier.position, () -> tables.resolve(entry.getKey(), Stream::empty));
      if (!signature(now).equals(earlier.signature)) {
        return false;
      }
    }
    return true;
  }

  /** All that binding reads of a table or a view. */
  private List<Object> signature(TableResolver.Resolved found) {
    return found instanceof TableResolver.View view
        ? List.of(view.schema(), view.query(), view.isFenced())
        : List.of(found.schema(), rows((TableResolver.Rows) found).columns());
  }

  Plan rows(TableResolver.Rows found) {
    return untyped.apply(found.table(), found.plan());
  }

  /** A column without values of which nothing has asked a type leaves the query as text. */
  Type typeInResult(Type type) {
    return readsUntypedColumn && type.equals(Type.NULL) ? Type.VARCHAR : type;
  }
}
