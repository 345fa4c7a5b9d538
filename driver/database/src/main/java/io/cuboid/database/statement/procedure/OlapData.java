package io.cuboid.database.statement.procedure;

import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.planner.olap.OlapTranslator;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Reads data for an {@code olap} request while that is planned, such as a pivot's headings. */
record OlapData(StatementContext context) implements OlapTranslator.Data {
  @Override
  public List<List<Expr.Literal>> rows(Query query) {
    Plan plan = context.planner().plan(query);
    context.catalog().reads().add(plan);
    List<Type> types = plan.types();
    List<List<Expr.Literal>> rows = new ArrayList<>();
    context.forEachBatch(
        context.offerQuery(plan),
        batch -> IntStream.range(0, batch.size()).forEach(at -> rows.add(row(batch, at, types))));
    return rows;
  }

  @Override
  public void reload(Query query) {
    context
        .planner()
        .plan(query)
        .walk()
        .filter(Plan.Scan.class::isInstance)
        .forEach(scan -> ConfiguredSource.expire(((Plan.Scan) scan).table()));
  }

  private static List<Expr.Literal> row(Batch batch, int row, List<Type> types) {
    return IntStream.range(0, types.size())
        .mapToObj(column -> new Expr.Literal(batch.column(column).get(row), types.get(column)))
        .toList();
  }
}
