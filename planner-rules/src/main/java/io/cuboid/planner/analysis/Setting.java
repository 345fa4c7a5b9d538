package io.cuboid.planner.analysis;

import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Hints;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * What the text around a query, or the use of a view, gives to the query.
 *
 * @param latest the last WITH query in reach; its own setting has those before it
 * @param enclosing the query in one of whose expressions the text stands
 * @param views the views being expanded, outermost first
 * @param use where the outermost of them is named: places in a view's own text mean nothing to the
 *     user
 * @param inView the catalog of the innermost of them
 */
record Setting(
    @Nullable CommonTable latest,
    @Nullable Enclosing enclosing,
    Hints hints,
    List<String> views,
    @Nullable SqlParserPos use,
    @Nullable Catalog inView) {
  static final Setting TOP = new Setting(null, null, Hints.NONE, List.of(), null, null);

  /**
   * A WITH query, and the setting in which it was written.
   *
   * @param open whether the text at hand is its own, under WITH RECURSIVE
   */
  record CommonTable(SqlWithItem item, Setting setting, boolean open) {
    String name() {
      return item.name.getSimple();
    }

    /** The setting of its query. */
    Setting inside() {
      return item.recursive.booleanValue()
          ? setting.with(new CommonTable(item, setting, true))
          : setting;
    }
  }

  /** The WITH queries in reach, nearest first. */
  Stream<CommonTable> commonTables() {
    return Stream.iterate(latest, Objects::nonNull, table -> table.setting().latest());
  }

  SqlParserPos position(SqlNode node) {
    return use != null ? use : node.getParserPosition();
  }

  Setting with(CommonTable table) {
    return new Setting(table, enclosing, hints, views, use, inView);
  }

  Setting with(Hints other) {
    return new Setting(latest, enclosing, other, views, use, inView);
  }

  Setting within(Enclosing query) {
    return new Setting(latest, query, hints, views, use, inView);
  }

  Setting inView(String view, Catalog catalog, SqlParserPos position) {
    if (views.contains(view)) {
      throw Positions.error(
          SqlState.INVALID_STATEMENT,
          position,
          "View '" + view + "' is defined in terms of itself");
    }
    return new Setting(
        null,
        null,
        hints,
        Stream.concat(views.stream(), Stream.of(view)).toList(),
        position,
        catalog);
  }
}
