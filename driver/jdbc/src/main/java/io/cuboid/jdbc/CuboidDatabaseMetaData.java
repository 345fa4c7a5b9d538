package io.cuboid.jdbc;

import io.cuboid.jdbc.catalog.MetadataRequest;
import io.cuboid.jdbc.catalog.MetadataRequest.Kind;
import io.cuboid.jdbc.catalog.ProductInfo;
import io.cuboid.jdbc.session.LocalSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answers that depend on the connection's database. */
final class CuboidDatabaseMetaData extends StaticDatabaseMetaData {
  private final CuboidConnection owner;

  CuboidDatabaseMetaData(CuboidConnection owner) {
    super(owner);
    this.owner = owner;
  }

  @Override
  public String getUserName() {
    return owner.session().user();
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return owner.isReadOnly();
  }

  @Override
  public boolean usesLocalFiles() {
    return owner.session() instanceof LocalSession;
  }

  @Override
  public String getDatabaseProductVersion() {
    return owner.session().version();
  }

  @Override
  public int getDatabaseMajorVersion() {
    return ProductInfo.major(getDatabaseProductVersion());
  }

  @Override
  public int getDatabaseMinorVersion() {
    return ProductInfo.minor(getDatabaseProductVersion());
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemas)
      throws SQLException {
    return owner.list(new MetadataRequest(Kind.SCHEMAS, catalog, schemas, null, null, null));
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return owner.list(new MetadataRequest(Kind.TABLE_TYPES, null, null, null, null, null));
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return owner.list(new MetadataRequest(Kind.TYPES, null, null, null, null, null));
  }

  @Override
  public ResultSet getTables(
      String catalog, String schemas, String tables, String @Nullable [] types)
      throws SQLException {
    List<String> wanted = types == null ? null : Arrays.asList(types);
    return owner.list(new MetadataRequest(Kind.TABLES, catalog, schemas, tables, null, wanted));
  }

  @Override
  public ResultSet getColumns(String catalog, String schemas, String tables, String columns)
      throws SQLException {
    return owner.list(new MetadataRequest(Kind.COLUMNS, catalog, schemas, tables, columns, null));
  }

  @Override
  public ResultSet getProcedures(String catalog, String schemas, String names) throws SQLException {
    return owner.list(new MetadataRequest(Kind.PROCEDURES, catalog, schemas, names, null, null));
  }

  @Override
  public ResultSet getProcedureColumns(String catalog, String schemas, String names, String columns)
      throws SQLException {
    return owner.list(
        new MetadataRequest(Kind.PROCEDURE_COLUMNS, catalog, schemas, names, columns, null));
  }

  @Override
  public ResultSet getFunctions(String catalog, String schemas, String names) throws SQLException {
    return owner.list(new MetadataRequest(Kind.FUNCTIONS, catalog, schemas, names, null, null));
  }
}
