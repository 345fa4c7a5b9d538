package io.cuboid.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The JDBC driver for {@code jdbc:cuboid:} URLs. {@link DriverManager} finds it by itself. */
public final class Driver implements java.sql.Driver {
  static {
    try {
      DriverManager.registerDriver(new Driver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  // Held, not extended, because cuboid.jar renames Avatica's packages.
  private final AvaticaDriver avatica = new AvaticaDriver();

  public Driver() {}

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    return avatica.connect(url, info);
  }

  @Override
  public boolean acceptsURL(String url) throws SQLException {
    return avatica.acceptsURL(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties info) {
    return avatica.getPropertyInfo(url, info);
  }

  @Override
  public int getMajorVersion() {
    return avatica.getMajorVersion();
  }

  @Override
  public int getMinorVersion() {
    return avatica.getMinorVersion();
  }

  @Override
  public boolean jdbcCompliant() {
    return avatica.jdbcCompliant();
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlExceptions.unsupported("Logging");
  }
}
