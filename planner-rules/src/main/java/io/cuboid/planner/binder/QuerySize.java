package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Limits;
import io.cuboid.spi.error.Cancellation;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Measures a query with its views and WITH queries written out, and holds it to {@link Limits}. */
final class QuerySize {
  private long terms;
  private int tables;
  private int callDepth;
  private int queryDepth;
  private int deepestQuery;

  /** What one part of a query adds to its size. */
  record Part<T>(T result, long terms, int tables, int depth) {}

  void addTerms(long more, SqlParserPos position) {
    terms += more;
    if (terms > Limits.TERMS) {
      throw Limits.tooManyTerms(position);
    }
  }

  void addTables(int more, SqlParserPos position) {
    tables += more;
    if (tables > Limits.TABLES) {
      throw Limits.tooManyTables(position);
    }
  }

  <T> T nestedCall(SqlParserPos position, Supplier<T> work) {
    checkDepth(++callDepth, position);
    T result = work.get();
    callDepth--;
    return result;
  }

  /** For a subquery or a join. */
  <T> T nestedQuery(SqlParserPos position, Supplier<T> work) {
    reach(++queryDepth, position);
    T result = work.get();
    queryDepth--;
    return result;
  }

  <T> Part<T> measure(Supplier<T> work) {
    long termsBefore = terms;
    int tablesBefore = tables;
    int deepestBefore = deepestQuery;
    deepestQuery = queryDepth;
    Part<T> part =
        new Part<>(
            work.get(), terms - termsBefore, tables - tablesBefore, deepestQuery - queryDepth);
    deepestQuery = Math.max(deepestQuery, deepestBefore);
    return part;
  }

  /** Counts a part once more, where it is mentioned again. */
  void repeat(Part<?> part, SqlParserPos position) {
    addTerms(part.terms, position);
    addTables(part.tables, position);
    reach(queryDepth + part.depth, position);
  }

  private void reach(int depth, SqlParserPos position) {
    checkDepth(depth, position);
    deepestQuery = Math.max(deepestQuery, depth);
  }

  private static void checkDepth(int depth, SqlParserPos position) {
    Cancellation.current().check();
    if (depth > Limits.NESTING) {
      throw Limits.tooDeep(position);
    }
  }
}
