package io.cuboid.jdbc.catalog;

import java.util.List;
import org.apache.calcite.avatica.MetaImpl;
import org.jspecify.annotations.Nullable;

/**
 * A request for one metadata listing, such as {@code getTables}. A null pattern matches everything.
 *
 * @param names the pattern for tables, procedures or functions
 * @param types of tables
 */
public record MetadataRequest(
    Kind kind,
    @Nullable String catalog,
    @Nullable String schemas,
    @Nullable String names,
    @Nullable String columns,
    @Nullable List<String> types) {

  /** The listings that need the database, and so are sent to a server. */
  public enum Kind {
    CATALOGS("getCatalogs", MetaImpl.MetaCatalog.class),
    SCHEMAS("getSchemas", MetaImpl.MetaSchema.class),
    TABLE_TYPES("getTableTypes", MetaImpl.MetaTableType.class),
    TABLES("getTables", MetaImpl.MetaTable.class),
    COLUMNS("getColumns", MetaImpl.MetaColumn.class),
    TYPES("getTypeInfo", MetaImpl.MetaTypeInfo.class),
    PROCEDURES("getProcedures", MetaImpl.MetaProcedure.class),
    PROCEDURE_COLUMNS("getProcedureColumns", MetaImpl.MetaProcedureColumn.class),
    FUNCTIONS("getFunctions", MetaImpl.MetaFunction.class);

    private final String method;
    private final Class<?> shape;

    Kind(String method, Class<?> shape) {
      this.method = method;
      this.shape = shape;
    }

    /** Its name in JDBC, and in Avatica's protocol. */
    public String method() {
      return method;
    }

    Class<?> shape() {
      return shape;
    }
  }
}
