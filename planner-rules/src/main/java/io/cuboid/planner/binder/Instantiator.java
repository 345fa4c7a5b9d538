package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.subquery.Subquery;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Replaces the {@link Deferred} nodes of a bound plan with one execution's tables and values. */
record Instantiator(BoundPlan bound, TableResolver tables, CallResolver calls) {

  Plan result() {
    if (bound.plan() instanceof Plan.Project last) {
      // Nothing in the plan reads these columns, so their types may follow the arguments.
      return new Plan.Project(
          plan(last.input()),
          Plans.map(last.expressions(), value -> unwrapConstants(calls.resolve(subqueries(value)))),
          last.names());
    }
    return plan(bound.plan());
  }

  private Plan plan(Plan node) {
    if (node instanceof Deferred.TableScan scan) {
      TableResolver.Resolved found = tables.resolve(scan.lookup(), Stream::empty);
      return bound.assumptions().rows((TableResolver.Rows) found).hinted(scan.hints());
    }
    if (node instanceof Deferred.Values values) {
      return rows(values);
    }
    if (node instanceof Deferred.RowLimit limit) {
      Plan input = plan(limit.input());
      long offset = calls.rowCount(calls.resolve(limit.offset())).orElse(0);
      long count = calls.rowCount(calls.resolve(limit.count())).orElse(Plan.Limit.ALL);
      return offset == 0 && count == Plan.Limit.ALL ? input : new Plan.Limit(input, offset, count);
    }
    if (node instanceof Plan.Shared shared && !bound.shared().contains(shared.id())) {
      return plan(shared.input());
    }
    Plan resolved =
        Plans.mapExpressions(
            node.mapInputs(this::plan), value -> calls.resolveToSameType(subqueries(value)));
    return Plans.mapExpressions(resolveAggregates(resolved), Instantiator::unwrapConstants);
  }

  /** These go before the calls around them, since one such as {@code typeof} drops its operand. */
  private Expr subqueries(Expr expression) {
    Expr node = expression.mapOperands(this::subqueries);
    return node instanceof Subquery subquery ? subquery.withPlan(plan(subquery.plan())) : node;
  }

  private static Expr unwrapConstants(Expr expression) {
    return expression instanceof Deferred.ConstantColumn constant
        ? unwrapConstants(constant.value())
        : expression.mapOperands(Instantiator::unwrapConstants);
  }

  private Plan resolveAggregates(Plan node) {
    if (node instanceof Plan.Aggregate aggregate) {
      return resolveCalls(aggregate);
    }
    if (node instanceof Plan.GroupingSets sets) {
      return new Plan.GroupingSets(resolveCalls(sets.finest()), sets.sets());
    }
    if (!(node instanceof Plan.Window window)) {
      return node;
    }
    List<WindowCall> resolved =
        window.calls().stream()
            .map(
                each ->
                    new WindowCall(
                        resolveCall(each.call()),
                        each.unit(),
                        each.start(),
                        each.end(),
                        each.ignoreNulls()))
            .toList();
    return new Plan.Window(
        window.input(), window.partition(), window.order(), resolved, window.names());
  }

  private Plan.Aggregate resolveCalls(Plan.Aggregate node) {
    List<AggregateCall> resolved = node.calls().stream().map(this::resolveCall).toList();
    return new Plan.Aggregate(node.input(), node.keys(), resolved, node.names());
  }

  private AggregateCall resolveCall(AggregateCall written) {
    AggregateCall call = calls.functions().bindAggregate(written.function(), written.arguments());
    TypeChanged.unlessEqual(call.type(), written.type());
    return new AggregateCall(
        call.metadata(),
        call.arguments(),
        written.distinct() || call.distinct(),
        written.filter(),
        written.order(),
        call.type());
  }

  private Plan rows(Deferred.Values values) {
    List<Column> columns = values.columns();
    List<List<Expr>> cells = values.rows().stream().map(calls::resolve).toList();
    if (!values.assigned()) {
      TypeChanged.unlessEqual(Deferred.Values.commonColumns(cells), columns);
    }
    List<List<Expr>> rows = new ArrayList<>(cells.size());
    for (List<Expr> row : cells) {
      List<Expr> cast = new ArrayList<>(row.size());
      for (Expr cell : row) {
        cast.add(calls.folding().cast(cell, columns.get(cast.size()).type()));
      }
      rows.add(cast);
    }
    return new Plan.Rows(columns, rows);
  }
}
