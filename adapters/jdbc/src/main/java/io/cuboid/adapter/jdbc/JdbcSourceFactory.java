package io.cuboid.adapter.jdbc;

import io.cuboid.spi.remote.Timeouts;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.source.SourceFactory;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Makes the sources that are SQL servers. */
public final class JdbcSourceFactory implements SourceFactory {
  private static final Map<String, Function<SourceDefinition, Dialect>> DIALECTS =
      Map.of(
          "mysql", MySqlDialect::new,
          "mariadb", MySqlDialect::new,
          "postgresql", PostgreSqlDialect::new,
          "jdbc", GenericDialect::new,
          "trino", definition -> new TrinoDialect(),
          "spark", definition -> new SparkDialect());

  @Override
  public Set<String> types() {
    return DIALECTS.keySet();
  }

  @Override
  public Source create(SourceDefinition definition) {
    Dialect dialect = Objects.requireNonNull(DIALECTS.get(definition.type())).apply(definition);
    Set<String> optional = new HashSet<>(Set.of("user", "password", Timeouts.OPTION));
    optional.addAll(dialect.options());
    definition.checkOptions(
        optional.contains(UserDriverConnector.PATH)
            ? Set.of("url", UserDriverConnector.PATH)
            : Set.of("url"),
        optional);
    return new JdbcSource(definition, dialect);
  }
}
