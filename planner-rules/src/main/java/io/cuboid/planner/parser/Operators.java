package io.cuboid.planner.parser;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * The operators that give a syntax tree its structure. They have only a name and a kind: those of
 * Calcite's standard table would load hundreds of classes for type checks that nothing runs.
 */
public final class Operators {
  public static final SqlOperator AS = of("AS", SqlKind.AS);
  public static final SqlOperator VALUES = of("VALUES", SqlKind.VALUES);
  public static final SqlOperator TABLE_FUNCTION = of("TABLE", SqlKind.COLLECTION_TABLE);
  public static final SqlOperator NAMED_ARGUMENT = of("=>", SqlKind.ARGUMENT_ASSIGNMENT);
  public static final SqlOperator DESC = of("DESC", SqlKind.DESCENDING);
  public static final SqlOperator NULLS_FIRST = of("NULLS FIRST", SqlKind.NULLS_FIRST);
  public static final SqlOperator FILTER = of("FILTER", SqlKind.FILTER);
  public static final SqlOperator WITHIN_GROUP = of("WITHIN GROUP", SqlKind.WITHIN_GROUP);
  public static final SqlOperator IGNORE_NULLS = of("IGNORE NULLS", SqlKind.IGNORE_NULLS);
  public static final SqlOperator OVER = of("OVER", SqlKind.OVER);
  public static final SqlOperator UNION = of("UNION", SqlKind.UNION);
  public static final SqlOperator UNION_ALL = of("UNION ALL", SqlKind.UNION);
  public static final SqlOperator EXCEPT = of("EXCEPT", SqlKind.EXCEPT);
  public static final SqlOperator EXCEPT_ALL = of("EXCEPT ALL", SqlKind.EXCEPT);
  public static final SqlOperator INTERSECT = of("INTERSECT", SqlKind.INTERSECT);
  public static final SqlOperator INTERSECT_ALL = of("INTERSECT ALL", SqlKind.INTERSECT);

  private Operators() {}

  /** Whether a set operation keeps repeated rows. */
  public static boolean isAll(SqlOperator setOperation) {
    return setOperation.getName().endsWith(" ALL");
  }

  private static SqlOperator of(String name, SqlKind kind) {
    return new SqlSpecialOperator(name, kind);
  }
}
