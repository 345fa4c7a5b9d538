package io.cuboid.planner.catalog;

import io.cuboid.planner.parser.Query;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.TableFunction;
import java.util.List;
import java.util.Optional;

/**
 * What the names in a query mean. Names come in any case. The planner asks only about those that a
 * query uses, so a source that is down hinders no other query.
 */
public interface Catalog {
  /** One in which no name means anything. */
  Catalog EMPTY =
      new Catalog() {
        @Override
        public List<String> schemaNames() {
          return List.of();
        }

        @Override
        public Optional<Source> schema(String name) {
          return Optional.empty();
        }

        @Override
        public List<String> searchPath() {
          return List.of();
        }

        @Override
        public List<TableFunction> tableFunctions() {
          return List.of();
        }
      };

  /** For the nearest name to a misspelt one. */
  List<String> schemaNames();

  Optional<Source> schema(String name);

  /** The schemas in which a bare name is looked up, in order. */
  List<String> searchPath();

  /** The query of a view. It is looked up before the schema's tables. */
  default Optional<Query> view(String schema, String name) {
    return Optional.empty();
  }

  /** For the nearest name to a misspelt one. */
  default List<String> viewNames(String schema) {
    return List.of();
  }

  /** The rights of whoever wrote the text that is being planned. */
  default Guard guard() {
    return Guard.NONE;
  }

  /** The catalog for the text of a view, which reads with its creator's rights. */
  default Catalog insideView(String name) {
    return this;
  }

  /** A cube or a rollup. It is looked up before the schema's tables. */
  default Optional<Table> model(String schema, String name) {
    return Optional.empty();
  }

  /** For the nearest name to a misspelt one. */
  default List<String> modelNames(String schema) {
    return List.of();
  }

  /** The functions that stand for a table in FROM, such as {@code read_csv}. */
  List<TableFunction> tableFunctions();

  /**
   * The query that a call in FROM stands for, such as {@code olap(...)}; the name is lower case.
   */
  default Optional<Query> tableMacro(String name, List<Expr.Literal> arguments) {
    return Optional.empty();
  }
}
