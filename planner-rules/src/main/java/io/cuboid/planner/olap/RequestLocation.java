package io.cuboid.planner.olap;

import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A place in a request's text, counted from 1. */
record RequestLocation(int line, int column) {
  /** The place of a name that was given beside the request. */
  static final RequestLocation UNKNOWN = new RequestLocation(0, 0);

  CuboidException error(SqlState state, String problem) {
    return Positions.error(state, position(), problem);
  }

  CuboidException malformed(String problem) {
    return error(SqlState.SYNTAX_ERROR, problem);
  }

  /** For a syntax tree, so that the planner's errors point into the request too. */
  SqlParserPos position() {
    return new SqlParserPos(line, column);
  }
}
