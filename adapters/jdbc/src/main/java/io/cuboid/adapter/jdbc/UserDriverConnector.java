package io.cuboid.adapter.jdbc;

import io.cuboid.spi.source.SourceDefinition;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Connects through a JDBC driver that the user supplies, in a class loader that sees only its jars.
 */
final class UserDriverConnector implements Connector {
  static final String PATH = "driver_path";
  static final String CLASS = "driver_class";

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  /** A password that is not a variable: after a user, as a property, or in Oracle's way. */
  private static final Pattern LOGIN_IN_URL =
      Pattern.compile(
          "(?i)//[^/:;?]*:(?!\\$\\{|\\d+[;?])[^/]*@|(password|pwd)=(?!\\$\\{)|:thin:[^@/]+/(?!\\$\\{)[^@]+@");

  /** A driver registers itself for good as it loads, so loading it again would only leak. */
  private static final Map<String, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private final SourceDefinition definition;
  private final Optional<String> className;
  private final JdbcSession.Work<Connection> setUp;

  /**
   * Checks the definition, and loads nothing yet.
   *
   * @param usualClass the driver's class, unless the option names one or its jar declares it
   * @param setUp makes a new connection fit for use
   */
  UserDriverConnector(
      SourceDefinition definition,
      Optional<String> usualClass,
      JdbcSession.Work<Connection> setUp) {
    this.definition = definition;
    this.className = Optional.ofNullable(definition.options().get(CLASS)).or(() -> usualClass);
    this.setUp = setUp;
    if (LOGIN_IN_URL.matcher(definition.options().getOrDefault("url", "")).find()) {
      throw definition.refusal("needs a url with no password in it; use the option, or ${NAME}");
    }
  }

  @Override
  public JdbcSession newSession() {
    return new ThreadSession(this::connect);
  }

  private Connection connect() throws SQLException {
    String url = definition.option("url").orElseThrow();
    Properties login = new Properties();
    definition.option("user").ifPresent(user -> login.setProperty("user", user));
    definition.option("password").ifPresent(secret -> login.setProperty("password", secret));
    Path path = definition.folder().resolve(definition.option(PATH).orElseThrow());
    try {
      return prepared(driver(url, path).connect(url, login));
    } catch (SQLException | RuntimeException e) {
      throw withoutSecrets(e);
    }
  }

  /** Drivers repeat the URL in their errors, and in the causes of those. */
  private SQLException withoutSecrets(Exception failure) {
    SQLException error = failure instanceof SQLException sql ? sql : new SQLException(failure);
    List<MatchResult> variables =
        VARIABLE.matcher(definition.options().getOrDefault("url", "")).results().toList();
    String message = String.valueOf(error.getMessage());
    for (MatchResult variable : variables) {
      String value = System.getenv(variable.group(1));
      if (value != null && !value.isEmpty()) {
        message = message.replace(value, variable.group());
      }
    }
    return variables.isEmpty()
        ? error
        : new SQLException(message, error.getSQLState(), error.getErrorCode());
  }

  private Connection prepared(Connection connection) throws SQLException {
    try {
      return setUp.apply(connection);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private Driver driver(String url, Path path) throws SQLException {
    try {
      ClassLoader loader = loader(path);
      Thread.currentThread().setContextClassLoader(loader);
      Iterable<? extends Driver> drivers =
          className.isPresent()
              ? List.of(
                  loader
                      .loadClass(className.get())
                      .asSubclass(Driver.class)
                      .getConstructor()
                      .newInstance())
              : ServiceLoader.load(Driver.class, loader);
      for (Driver driver : drivers) {
        if (driver.acceptsURL(url)) {
          return driver;
        }
      }
    } catch (IOException
        | ReflectiveOperationException
        | ClassCastException
        | LinkageError
        | ServiceConfigurationError e) {
      throw new SQLException("no driver loads from its driver_path " + path + ": " + e, e);
    }
    throw new SQLException("no driver in " + path + " takes its url; " + CLASS + " can name one");
  }

  private static ClassLoader loader(Path path) throws IOException {
    List<Path> jars = List.of(path);
    if (Files.isDirectory(path)) {
      try (Stream<Path> files = Files.list(path)) {
        jars = files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
      }
    }
    List<URL> urls = new ArrayList<>();
    StringBuilder version = new StringBuilder();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
      version.append(jar.toRealPath()).append(Files.getLastModifiedTime(jar));
    }
    return LOADERS.computeIfAbsent(
        version.toString(),
        unused ->
            new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()));
  }
}
