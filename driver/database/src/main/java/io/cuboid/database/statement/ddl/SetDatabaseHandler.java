package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;

/** {@code SET DATABASE}, which is stored and holds for every session. */
public record SetDatabaseHandler(Command.SetDatabase command, StatementContext context)
    implements WriteHandler {
  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    Name setting = command.setting();
    if (!setting.is(CatalogSnapshot.TIME_ZONE)) {
      throw setting.error(
          SqlState.UNKNOWN_OBJECT,
          "A database has no setting '" + setting.text() + "', only " + CatalogSnapshot.TIME_ZONE);
    }
    String sql = new Command.SetDatabase(setting, zone().getId()).sql();
    context.transaction().define(new StoredDefinition(CatalogSnapshot.SETTING, setting.key(), sql));
    return Result.Count.NONE;
  }

  private ZoneId zone() {
    String typed = command.value();
    try {
      return ZoneId.of(Names.find(typed, ZoneId.getAvailableZoneIds()).orElse(typed));
    } catch (DateTimeException e) {
      throw SqlState.BAD_ARGUMENT.error(
          "'%s' is no time zone like 'Europe/Oslo' or '+08:00'%s"
              .formatted(typed, Names.suggestion(typed, ZoneId.getAvailableZoneIds())),
          e);
    }
  }
}
