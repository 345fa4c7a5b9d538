package io.cuboid.planner.statement;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;

/**
 * The query of a wide table, as it was written.
 *
 * @param unsupportedClause the first keyword that a wide table cannot have, such as GROUP BY, or
 *     empty
 */
public record WideTableSelect(List<Item> items, List<Link> tables, String unsupportedClause) {
  /** A value, or a star, which is an identifier that ends in an empty name. */
  public record Item(SqlNode value, Optional<Name> name, Name start) {}

  /** A table and its LINK condition, which the first table lacks. */
  public record Link(QualifiedName table, Name alias, Optional<SqlNode> on) {}
}
