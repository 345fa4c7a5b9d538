package io.cuboid.planner.catalog;

import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** The rights with which some text is read. Every table in a FROM passes through one. */
public interface Guard {
  Guard NONE = new Guard() {};

  /** Refuses a bare or a qualified name that may not be read, before anything is looked up. */
  default void admit(List<String> names) {}

  /** Refuses what only an admin may do. */
  default void requireAdmin(String deed) {}

  /** Whether an error may suggest this name. */
  default boolean lists(String schema, String name) {
    return true;
  }

  /** The rows and columns that may be seen of an admitted table. */
  default Plan rows(String schema, String name, Plan.Scan scan) {
    return scan;
  }

  /** The columns that may be seen of an admitted view. */
  default Query columns(String view, Query query) {
    return query;
  }

  /** Whether the text reads with grants that the user who asks may lack. */
  default boolean lendsGrants() {
    return false;
  }

  /** Whether the statement reads rows or values that its user may not see. */
  default boolean conceals() {
    return false;
  }

  /** An error in the data without its cause, which may quote what the statement conceals. */
  default CuboidException discreet(CuboidException failure) {
    return conceals() && failure.state().code().matches("(21|22|38).*|08006|XX000")
        ? failure
            .state()
            .error(
                "The statement failed on a value in the data. It reads rows or columns that you may not see, so only an admin who runs it is shown the cause")
        : failure;
  }

  /** A better error for an unknown column, if the query names one that was hidden from it. */
  default CuboidException explain(CuboidException failure) {
    return failure;
  }
}
