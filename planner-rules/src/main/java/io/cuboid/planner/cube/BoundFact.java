package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.catalog.Model;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.planner.fact.StarJoinView;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.planner.statement.FactDefinition;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/**
 * A fact's tables, joins and expressions, found by binding its definition as a GROUP BY query and
 * taking that plan apart.
 */
record BoundFact(
    FactDefinition syntax,
    StarJoinView rows,
    List<Expr> dimensions,
    List<AggregateCall> calls,
    List<Expr> measures,
    boolean repeatable) {
  static BoundFact of(FactDefinition syntax, Binder binder) {
    for (SqlNode node :
        syntax.expressions().flatMap(value -> Syntax.nodes(value, all -> true).stream()).toList()) {
      if (node.isA(SqlKind.QUERY) || node.getKind() == SqlKind.OVER) {
        throw Positions.error(
            SqlState.INVALID_STATEMENT,
            node.getParserPosition(),
            "A fact's expressions take no subquery or window function; put it in a view, and read that");
      }
    }
    Binder.Draft draft = binder.draftOfFact(syntax.query());
    if (draft
        .plan()
        .walk()
        .anyMatch(node -> node instanceof Plan.Scan scan && scan.table() instanceof Model)) {
      throw error(syntax, "reads a cube or a rollup; a fact reads tables and views");
    }
    StarJoinView top = StarJoinView.leftOf(0, draft.plan()).orElseThrow();
    Plan.Aggregate aggregate =
        Plans.aggregation(top.center())
            .filter(found -> found.expressions().allMatch(Expr::isDeterministic))
            .orElseThrow(() -> error(syntax, "has a value that is not the same each time"));
    StarJoinView rows =
        StarJoinView.leftOf(syntax.joins().size(), aggregate.input())
            .orElseThrow(
                () ->
                    error(
                        syntax,
                        "must start with its own table, and reach the others by JOIN or LEFT JOIN on conditions that are the same each time"));
    int keys = aggregate.keys().size();
    int count = syntax.dimensions().size();
    List<Expr> dimensions =
        Plans.map(
            top.columns().subList(0, count),
            value -> rows.rewrite(value.substitute(aggregate.keys()::get)));
    List<AggregateCall> calls =
        aggregate.calls().stream().map(call -> call.map(rows::rewrite)).toList();
    List<Expr> measures = new ArrayList<>();
    for (Expr value : top.columns().subList(count, top.columns().size())) {
      Name name = syntax.measures().get(measures.size()).name();
      if (value.references().nextSetBit(0) < keys) {
        throw name.error(
            SqlState.INVALID_STATEMENT,
            "The measure '" + name.text() + "' must be made of aggregates, such as SUM(x)");
      }
      measures.add(
          Positions.at(
              name.position(),
              () -> resolvePerAliases(Plans.shift(value, -keys), syntax, rows.star(), calls)));
    }
    MeasureValidator.refuseOutsideCubes(top.center());
    return new BoundFact(syntax, rows, dimensions, calls, measures, draft.repeatable());
  }

  /** Replaces the alias in each {@code PER} of a measure by the index of its link. */
  private static Expr resolvePerAliases(
      Expr value, FactDefinition syntax, StarJoin star, List<AggregateCall> calls) {
    if (!CubeFunctions.isModifier(value)) {
      return value.mapOperands(operand -> resolvePerAliases(operand, syntax, star, calls));
    }
    if (!((Expr.Call) value).function().equals(Syntax.PER)
        || !(value.operands().get(0) instanceof Expr.ColumnRef call)) {
      throw MeasureValidator.misplaced(value);
    }
    String alias = String.valueOf(((Expr.Literal) value.operands().get(1)).value());
    int table = syntax.aliases().stream().map(Names::key).toList().indexOf(Names.key(alias));
    if (table < 0) {
      throw SqlState.UNKNOWN_TABLE.error(
          "PER names a table of the fact, which has no '%s'%s"
              .formatted(alias, Names.suggestion(alias, syntax.aliases())));
    }
    AggregateCall counted = calls.get(call.index());
    BitSet read =
        Plans.read(
            Plans.concat(
                counted.arguments(), counted.order().stream().map(SortKey::value).toList()));
    if (table > 0 && !SymmetricAggregates.determines(star, table - 1, read)) {
      throw SqlState.INVALID_STATEMENT.error(
          "An aggregate PER %1$s takes one value from each row of %1$s, so it reads only that table and those joined on it"
              .formatted(alias));
    }
    return SymmetricAggregates.per(call, table - 1);
  }

  private static CuboidException error(FactDefinition syntax, String problem) {
    return syntax
        .name()
        .error(SqlState.INVALID_STATEMENT, "The fact '" + syntax.name().text() + "' " + problem);
  }

  /** The fact, with its measures as the cube's columns from {@code firstMeasure} on. */
  Fact fact(Map<Integer, Expr> cubeDimensions, int firstMeasure) {
    Map<Integer, Expr> byColumn = new TreeMap<>();
    measures.forEach(measure -> byColumn.put(firstMeasure + byColumn.size(), measure));
    return new Fact(
        syntax.name().text(),
        syntax.join(),
        rows.center(),
        rows.star(),
        cubeDimensions,
        calls,
        byColumn,
        repeatable);
  }
}
