package io.cuboid.jdbc;

import io.cuboid.database.session.Settings;
import io.cuboid.jdbc.catalog.MetadataRows;
import io.cuboid.jdbc.catalog.ProductInfo;
import io.cuboid.jdbc.remote.ServerAddress;
import io.cuboid.jdbc.session.DriverSession;
import io.cuboid.spi.error.SqlState;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** Opens connections, and tells Avatica which classes stand in for its own. */
final class AvaticaDriver extends UnregisteredDriver {
  @Override
  protected String getConnectStringPrefix() {
    return JdbcUrl.PREFIX;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    String version = ProductInfo.VERSION;
    int major = ProductInfo.major(version);
    int minor = ProductInfo.minor(version);
    return new DriverVersion(
        "Cuboid JDBC Driver", version, "Cuboid", version, false, major, minor, major, minor);
  }

  @Override
  protected AvaticaFactory createFactory() {
    return new Factory();
  }

  @Override
  public Meta createMeta(AvaticaConnection connection) {
    return new ListingOnlyMeta(connection);
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw SqlExceptions.of(SqlState.BAD_ARGUMENT, "The URL is null");
    }
    return super.acceptsURL(url);
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    Properties given = info == null ? new Properties() : info;
    return acceptsURL(url) ? factory.newConnection(this, factory, url, given) : null;
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties info) {
    Map<String, String> given = info == null ? Map.of() : asText(info);
    return Stream.concat(
            Stream.of(Settings.Property.values())
                .map(each -> property(each.key(), each.description(), each.choices(), given)),
            Stream.of(ServerAddress.Property.values())
                .map(each -> property(each.key(), each.description(), each.choices(), given)))
        .toArray(DriverPropertyInfo[]::new);
  }

  private static DriverPropertyInfo property(
      String name, String description, List<String> choices, Map<String, String> given) {
    DriverPropertyInfo property = new DriverPropertyInfo(name, given.get(name));
    property.description = description;
    property.choices = choices.isEmpty() ? null : choices.toArray(String[]::new);
    return property;
  }

  /** Includes the defaults, and values that were put there as numbers or booleans. */
  private static Map<String, String> asText(Properties info) {
    Map<String, String> text = new HashMap<>();
    info.stringPropertyNames().forEach(name -> text.put(name, info.getProperty(name)));
    info.forEach((name, value) -> text.put(name.toString(), value.toString()));
    return text;
  }

  private static final class Factory implements AvaticaFactory {
    @Override
    public int getJdbcMajorVersion() {
      return 4;
    }

    @Override
    public int getJdbcMinorVersion() {
      return 2;
    }

    @Override
    public AvaticaConnection newConnection(
        UnregisteredDriver driver, AvaticaFactory factory, String text, Properties info)
        throws SQLException {
      return SqlExceptions.guard(
          () -> {
            JdbcUrl url = JdbcUrl.parse(text);
            DriverSession session = AvaticaPreloader.during(() -> url.open(asText(info)));
            return new CuboidConnection(driver, factory, url.shown(), session);
          });
    }

    @Override
    public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
      return new CuboidDatabaseMetaData((CuboidConnection) connection);
    }

    @Override
    public AvaticaStatement newStatement(
        AvaticaConnection connection,
        Meta.@Nullable StatementHandle handle,
        int type,
        int concurrency,
        int holdability)
        throws SQLException {
      return new CuboidStatement((CuboidConnection) connection, handle);
    }

    @Override
    public AvaticaPreparedStatement newPreparedStatement(
        AvaticaConnection connection,
        Meta.StatementHandle handle,
        Meta.Signature signature,
        int type,
        int concurrency,
        int holdability)
        throws SQLException {
      throw SqlExceptions.unsupported("Preparing a statement through Avatica");
    }

    /** Only the listings that are always empty come this way. */
    @Override
    public AvaticaResultSet newResultSet(
        AvaticaStatement statement,
        QueryState state,
        Meta.Signature signature,
        TimeZone zone,
        Meta.Frame frame)
        throws SQLException {
      return ((CuboidStatement) statement).show(MetadataRows.none(signature.columns));
    }

    @Override
    public ResultSetMetaData newResultSetMetaData(
        AvaticaStatement statement, Meta.Signature signature) {
      return ResultSignatures.metaData(statement, signature);
    }
  }
}
