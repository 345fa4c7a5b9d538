package io.cuboid.adapter.jdbc;

import io.cuboid.spi.source.SourceDefinition;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A server that can run whole queries, reached through the user's own driver. */
abstract class EngineDialect implements Dialect {
  private final Set<DialectFeature> features =
      EnumSet.of(
          DialectFeature.EXPRESSIONS,
          DialectFeature.LIMITS,
          DialectFeature.NULL_ORDER,
          DialectFeature.JOINS,
          DialectFeature.FULL_JOINS,
          DialectFeature.ENGINE,
          DialectFeature.CHECKED_ARITHMETIC);
  private final String driverClass;
  private final List<String> session;

  /** Each new connection runs the statements of {@code session}. */
  EngineDialect(String driverClass, List<String> session, DialectFeature... moreFeatures) {
    this.driverClass = driverClass;
    this.session = session;
    features.addAll(List.of(moreFeatures));
  }

  @Override
  public Set<DialectFeature> features() {
    return features;
  }

  @Override
  public Set<String> options() {
    return Set.of(UserDriverConnector.PATH, UserDriverConnector.CLASS, EngineCatalogs.OPTION);
  }

  @Override
  public Connector connector(SourceDefinition definition) {
    return new UserDriverConnector(
        definition,
        Optional.of(driverClass),
        connection -> {
          JdbcStatements.execute(connection, session);
          return connection;
        });
  }
}
