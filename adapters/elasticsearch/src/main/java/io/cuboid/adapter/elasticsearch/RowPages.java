package io.cuboid.adapter.elasticsearch;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that arrive a request at a time. */
interface RowPages {
  /** The next rows, maybe none; null after the last. */
  @Nullable List<SearchRow> next();

  /** The rows that pass a condition over {@code columns}. */
  default RowPages filter(CompiledExpr condition, List<Expr.ColumnRef> columns) {
    return () -> {
      List<SearchRow> page = next();
      if (page == null || page.isEmpty()) {
        return page;
      }
      int[] passed = new int[page.size()];
      int count = condition.select(SearchRow.toBatch(page, columns), passed);
      return Arrays.stream(passed, 0, count).mapToObj(page::get).toList();
    };
  }
}
