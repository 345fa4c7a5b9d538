package io.cuboid.planner.binder;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** What the names in one clause mean, apart from those of enclosing queries. */
interface Scope {
  List<Field> fields();

  /**
   * The value of a name.
   *
   * @param inAggregate whether it stands in the argument of an aggregate
   */
  default Optional<BoundExpr> find(
      List<String> qualifier, String name, SqlParserPos position, boolean inAggregate) {
    return Field.find(fields(), qualifier, name, position)
        .map(field -> field.value().apply(position));
  }

  /** The aliases that {@link #find} knows, for the nearest name to a misspelt one. */
  default List<String> aliases() {
    return List.of();
  }

  /** Absent where no groups have been formed. */
  default Optional<GroupBy> groupBy() {
    return Optional.empty();
  }

  /** The definitions of the WINDOW clause. */
  default List<SqlNode> windows() {
    return List.of();
  }

  /** Where aggregates and window functions go. */
  ComputedColumns computed();

  /** Just the columns of some tables, in a place that refuses aggregates once they are bound. */
  static Scope of(List<Field> fields) {
    record OfFields(List<Field> fields, ComputedColumns computed) implements Scope {}
    return new OfFields(fields, new ComputedColumns(0));
  }
}
