package io.cuboid.database.session;

import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.Quoting;

/** Quotes a client's names and texts for a statement that takes no parameters. */
public final class SqlQuoting {
  private SqlQuoting() {}

  public static String name(String name) {
    return Quoting.name(name);
  }

  public static String text(String text) {
    return Quoting.text(text);
  }

  /** Of a table that is given as {@code olap} takes it. */
  public static String table(String table) {
    return QualifiedName.parse(table).quoted();
  }
}
