package io.cuboid.planner.olap;

import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A line and column in a request's text, counted from 1. */
record RequestLocation(int line, int column) {
  /** The location of something that is not in the request's text. */
  static final RequestLocation UNKNOWN = new RequestLocation(0, 0);

  CuboidException error(SqlState state, String problem) {
    return Positions.error(state, position(), problem);
  }

  CuboidException malformed(String problem) {
    return error(SqlState.SYNTAX_ERROR, problem);
  }

  /** As the position of a syntax node, so that the planner's errors point into the request too. */
  SqlParserPos position() {
    return new SqlParserPos(line, column);
  }
}
