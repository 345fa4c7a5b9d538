package io.cuboid.database.execution;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A statement whose few rows are made in Java, without a plan. */
public record SimpleQueryHandler(
    List<Column> columns,
    List<Type> parameters,
    Function<List<Expr.Literal>, Stream<MaterializedRows.Row>> rows)
    implements QueryHandler {
  /** For one without parameters. */
  public SimpleQueryHandler(List<Column> columns, Supplier<Stream<MaterializedRows.Row>> rows) {
    this(columns, List.of(), arguments -> rows.get());
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    StatementQuery.checkArguments(arguments, parameters.size());
    return new MaterializedRows(columns, rows.apply(arguments), maxRows, List.of());
  }
}
