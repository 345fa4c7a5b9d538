package io.cuboid.examples.benchmark.suite;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Generated tables, and queries on them that Cuboid and DuckDB both understand. */
public interface Suite {
  /** A table, whose {@code columns} are written as in CREATE TABLE. */
  record Table(String name, String columns) {
    /**
     * The table's rows: UTF-8 with a header and no quotes, separated by |, with NULL left empty.
     */
    public Path file(Path folder) {
      return folder.resolve(name + ".csv");
    }
  }

  /** A query with one right answer, including the order of its rows. */
  record Query(String name, String sql) {}

  List<Table> tables();

  /** Writes each table's file, always with the same rows. Scale 1 is the suite's stated size. */
  void generate(double scale, Path folder) throws IOException;

  /** The statements that create the views that the queries read. */
  default List<String> views() throws IOException {
    return List.of();
  }

  /** The queries, for which {@code loaded} may be asked what columns a query has. */
  List<Query> queries(Connection loaded) throws IOException, SQLException;
}
