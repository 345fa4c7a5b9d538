package io.cuboid.jdbc;

import io.cuboid.jdbc.remote.ServerAddress;
import io.cuboid.spi.error.SqlState;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to one {@code jdbc:cuboid:} URL, which carries every property but the login. It
 * is a bean, for pools and containers, and pools nothing itself.
 */
public final class CuboidDataSource implements DataSource {
  private final Driver driver = new Driver();
  private volatile @Nullable String url;
  private volatile @Nullable String user;
  private volatile @Nullable String password;
  private volatile int loginTimeout;
  private volatile @Nullable PrintWriter logWriter;

  public CuboidDataSource() {}

  public CuboidDataSource(String url) {
    this.url = url;
  }

  public @Nullable String getUrl() {
    return url;
  }

  public void setUrl(String url) {
    this.url = url;
  }

  public @Nullable String getUser() {
    return user;
  }

  public void setUser(@Nullable String user) {
    this.user = user;
  }

  public void setPassword(@Nullable String password) {
    this.password = password;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(user, password);
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties properties = new Properties();
    if (user != null) {
      properties.setProperty("user", user);
    }
    if (password != null) {
      properties.setProperty("password", password);
    }
    if (loginTimeout > 0) {
      properties.put(ServerAddress.Property.CONNECT_TIMEOUT.key(), loginTimeout);
    }
    String target = url;
    Connection connection = target == null ? null : driver.connect(target, properties);
    if (connection == null) {
      throw SqlExceptions.of(
          SqlState.BAD_ARGUMENT, "The data source needs a url that starts with " + JdbcUrl.PREFIX);
    }
    return connection;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    SqlExceptions.checkNotNegative("The timeout", seconds);
    loginTimeout = seconds;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** Nothing is ever written to it. */
  @Override
  public void setLogWriter(@Nullable PrintWriter logWriter) {
    this.logWriter = logWriter;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return driver.getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlExceptions.unwrap(this, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
