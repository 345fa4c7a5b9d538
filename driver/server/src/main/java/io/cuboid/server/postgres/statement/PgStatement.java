package io.cuboid.server.postgres.statement;

import io.cuboid.database.execution.Result;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;

/** One statement of a client, which may run any number of times. */
public interface PgStatement {
  /**
   * What a run gave.
   *
   * @param verb how the protocol names what was done, such as {@code CREATE TABLE}
   */
  record Outcome(String verb, Result result) {
    /** The verb, with the number of rows where clients look for one. */
    public static String tag(String verb, long rows) {
      return switch (verb) {
        case "INSERT" -> "INSERT 0 " + rows;
        case "SELECT", "UPDATE", "DELETE", "COPY" -> verb + " " + rows;
        default -> verb;
      };
    }
  }

  Outcome run(List<Expr.Literal> arguments, Cancellation cancellation);

  /** The type that each parameter is expected to have. Asking checks the statement. */
  default List<Type> parameters() {
    return List.of();
  }

  default boolean returnsRows() {
    return false;
  }

  /** The columns that arguments of these types give, found without running it. */
  default List<Column> columns(List<Expr.Literal> arguments) {
    return List.of();
  }

  /** Whether it may run in a transaction block after an error. */
  default boolean recovers() {
    return false;
  }
}
