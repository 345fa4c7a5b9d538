package io.cuboid.planner.parser;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** One term of an ORDER BY, unwrapped. */
public record SortItem(SqlNode value, boolean descending, boolean nullsFirst) {
  public static SortItem of(SqlNode node) {
    SqlKind kind = node.getKind();
    if (kind != SqlKind.DESCENDING && kind != SqlKind.NULLS_FIRST && kind != SqlKind.NULLS_LAST) {
      return new SortItem(node, false, false);
    }
    SortItem inner = of(((SqlCall) node).operand(0));
    return new SortItem(
        inner.value, inner.descending || kind == SqlKind.DESCENDING, kind == SqlKind.NULLS_FIRST);
  }
}
