package io.cuboid.adapter.jdbc;

import io.cuboid.spi.plan.MistypedColumn;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or native query of a SQL server.
 *
 * @param from what follows FROM to read it
 * @param shape asks for its columns as they are now
 * @param indexed the columns that indexes start with, the primary key's first
 */
record JdbcTable(
    JdbcSource source,
    String qualifiedName,
    String from,
    JdbcSession.Work<List<RemoteColumn>> shape,
    List<RemoteColumn> remoteColumns,
    List<String> indexed,
    OptionalLong estimatedRows)
    implements SourceTable {

  @Override
  public List<Column> columns() {
    return remoteColumns.stream().map(RemoteColumn::column).toList();
  }

  @Override
  public Optional<MistypedColumn> mistypedColumn(int field) {
    RemoteColumn column = remoteColumns.get(field);
    return Optional.ofNullable(column.unorderedType())
        .map(
            type ->
                "The column '%1$s' of %2$s has the type %3$s, which is read as text and would be ordered wrongly. Order it on the server, in a view or in native(), or write %1$s || '' to order the text"
                    .formatted(column.column().name(), qualifiedName, type))
        .map(MistypedColumn::ofLabels);
  }

  /** The table's name without the source's. */
  String name() {
    return qualifiedName.substring(source.name().length() + 1);
  }

  RemoteColumn column(int field) {
    RemoteColumn column = remoteColumns.get(field);
    return column.leadingIndex(indexed.contains(column.column().name()));
  }

  /** An indexed column of exact numbers. */
  Optional<RemoteColumn> rangeKey() {
    return indexed.stream()
        .flatMap(name -> remoteColumns.stream().filter(each -> each.column().name().equals(name)))
        .filter(each -> each.isBare() && each.column().type().isExact())
        .findFirst();
  }

  /** Whether these columns are still what they were. */
  boolean stillHas(List<Integer> fields, Connection connection) throws SQLException {
    return fields.isEmpty()
        || shape.apply(connection).containsAll(fields.stream().map(remoteColumns::get).toList());
  }

  /** Two look-ups that found the same columns are one table. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdbcTable that
        && source == that.source
        && from.equals(that.from)
        && remoteColumns.equals(that.remoteColumns);
  }

  @Override
  public int hashCode() {
    return from.hashCode();
  }
}
