package io.cuboid.columnar;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A table as the root names it. Each column has a permanent slot, which is its position in the
 * segments. A new column takes a new slot, which reads as NULL in older segments, and a dropped
 * column's slot is left empty. So no change to the columns rewrites a file.
 *
 * @param slots how many were ever handed out
 * @param orderBy the slots by which each write sorts its rows
 */
record TableEntry(
    String name,
    List<ColumnEntry> columns,
    int slots,
    List<Integer> orderBy,
    List<SegmentEntry> segments) {

  record ColumnEntry(
      String name,
      int slot,
      Type.Kind type,
      int precision,
      int scale,
      boolean nullable,
      boolean hidden) {
    ColumnEntry as(String newName, boolean nowHidden) {
      return new ColumnEntry(newName, slot, type, precision, scale, nullable, nowHidden);
    }

    Column toColumn() {
      return new Column(name, new Type(type, precision, scale), nullable);
    }
  }

  static TableEntry create(String name, List<Column> columns, List<String> orderBy) {
    TableEntry table = new TableEntry(name, List.of(), 0, List.of(), List.of());
    for (Column column : columns) {
      table = table.withColumn(column);
    }
    List<Integer> keys = orderBy.stream().map(table::column).map(ColumnEntry::slot).toList();
    return new TableEntry(name, table.columns, table.slots, keys, List.of());
  }

  long liveRows() {
    return segments.stream().mapToLong(SegmentEntry::liveRows).sum();
  }

  TableEntry withName(String newName) {
    return new TableEntry(newName, columns, slots, orderBy, segments);
  }

  TableEntry withSegments(List<SegmentEntry> newSegments) {
    return new TableEntry(name, columns, slots, orderBy, List.copyOf(newSegments));
  }

  TableEntry withColumn(Column column) {
    checkFree(column.name());
    if (!column.nullable() && liveRows() > 0) {
      throw SqlState.NULL_NOT_ALLOWED.error(
          "Column '"
              + column.name()
              + "' cannot be NOT NULL: the rows of '"
              + name
              + "' have no value for it");
    }
    Type type = column.type();
    List<ColumnEntry> more = new ArrayList<>(columns);
    more.add(
        new ColumnEntry(
            column.name(),
            slots,
            type.kind(),
            type.precision(),
            type.scale(),
            column.nullable(),
            false));
    return new TableEntry(name, more, slots + 1, orderBy, segments);
  }

  TableEntry withoutColumn(String columnName) {
    ColumnEntry dropped = column(columnName);
    if (columns.size() == 1 || orderBy.contains(dropped.slot())) {
      String reason = columns.size() == 1 ? "the only column" : "in the ORDER BY";
      throw SqlState.INVALID_STATEMENT.error(
          "Cannot drop '" + dropped.name() + "': it is " + reason + " of table '" + name + "'");
    }
    List<ColumnEntry> rest = columns.stream().filter(column -> column != dropped).toList();
    return new TableEntry(name, rest, slots, orderBy, segments);
  }

  TableEntry withColumnRenamed(String from, String to) {
    ColumnEntry old = column(from);
    if (!old.name().equalsIgnoreCase(to)) {
      checkFree(to);
    }
    UnaryOperator<ColumnEntry> rename = column -> column != old ? column : old.as(to, old.hidden);
    return new TableEntry(name, columns.stream().map(rename).toList(), slots, orderBy, segments);
  }

  /** With all columns from the position {@code first} on hidden, and no others. */
  TableEntry hidingFrom(int first) {
    List<ColumnEntry> marked =
        IntStream.range(0, columns.size())
            .mapToObj(at -> columns.get(at).as(columns.get(at).name(), at >= first))
            .toList();
    return new TableEntry(name, marked, slots, orderBy, segments);
  }

  private ColumnEntry column(String columnName) {
    List<String> names = columns.stream().map(ColumnEntry::name).toList();
    return Names.find(columnName, names)
        .map(found -> columns.get(names.indexOf(found)))
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_COLUMN.error(
                    "Table '"
                        + name
                        + "' has no column '"
                        + columnName
                        + "'"
                        + Names.suggestion(columnName, names)));
  }

  private void checkFree(String columnName) {
    if (columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(columnName))) {
      throw SqlState.ALREADY_EXISTS.error(
          "Table '" + name + "' already has a column '" + columnName + "'");
    }
  }
}
