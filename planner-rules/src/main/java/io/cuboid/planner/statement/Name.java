package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import org.apache.calcite.sql.parser.SqlParserPos;

/** An identifier as it was typed, with its line and column for errors. */
public record Name(String text, int line, int column) {
  /** Whether this is that name, in any case. */
  public boolean is(String other) {
    return key().equals(Names.key(other));
  }

  public String key() {
    return Names.key(text);
  }

  /** An error that points at this name. */
  public CuboidException error(SqlState state, String message) {
    return Positions.error(state, position(), message);
  }

  public SqlParserPos position() {
    return new SqlParserPos(line, column);
  }
}
