package io.cuboid.database.statement.query;

import io.cuboid.columnar.Store;
import io.cuboid.database.catalog.SourcePool;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.engine.RunningQuery;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.FileFormat;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code COPY ... TO}, which streams a query's rows to a file. */
public record CopyHandler(Command.Copy command, StatementQuery query, StatementContext context)
    implements WriteHandler {
  @Override
  public List<Type> parameters() {
    return query.describe().parameters();
  }

  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    Plan plan = query.plan(arguments);
    SourcePool sources = context.catalog().sources();
    Path path = sources.resolve(command.file());
    try (AtomicFile file = new AtomicFile(path, sources.resolve(Store.DIRECTORY))) {
      Result.Count count = write(plan, file);
      context.cancellation().check();
      file.publish();
      return count.warning(query.warnings());
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error("Cannot write " + path + ": " + e, e);
    }
  }

  private Result.Count write(Plan plan, AtomicFile file) throws IOException {
    Map<String, String> options = new HashMap<>(command.options());
    FileFormat format = format(Objects.requireNonNullElse(options.remove("format"), "csv"));
    try (OutputStream bytes = file.open();
        FileFormat.RowWriter writer =
            format.writer(bytes, command.file(), plan.columns(), options);
        RunningQuery run = context.start(context.offerQuery(plan))) {
      long rows = 0;
      for (Batch batch = context.next(run); batch != null; batch = context.next(run)) {
        writer.write(batch);
        rows += batch.size();
      }
      return new Result.Count(rows, writer.warnings());
    }
  }

  private FileFormat format(String name) {
    return context
        .catalog()
        .sources()
        .fileFormat(Names.key(name))
        .orElseThrow(() -> SqlState.NOT_SUPPORTED.error("No adapter writes the format " + name));
  }
}
