package io.cuboid.jdbc.catalog;

import io.cuboid.jdbc.value.JdbcTypes;
import io.cuboid.spi.type.Column;
import java.util.List;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;

/** The columns that JDBC specifies for each listing, which Avatica tells only to a subclass. */
abstract class MetadataColumns extends MetaImpl {
  MetadataColumns(AvaticaConnection connection) {
    super(connection);
  }

  static List<Column> of(Class<?> shape) {
    return of(fieldMetaData(shape).columns);
  }

  static List<Column> of(List<ColumnMetaData> described) {
    return described.stream().map(MetadataColumns::column).toList();
  }

  private static Column column(ColumnMetaData described) {
    // Avatica misspells this column of the foreign key listings.
    String name = described.label.replace("DEFERABILITY", "DEFERRABILITY");
    return new Column(name, JdbcTypes.ofId(described.type.id).orElseThrow());
  }
}
