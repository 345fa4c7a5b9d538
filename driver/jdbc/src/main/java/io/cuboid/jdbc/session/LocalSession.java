package io.cuboid.jdbc.session;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.database.session.PreparedCommand;
import io.cuboid.database.session.Session;
import io.cuboid.jdbc.catalog.MetadataLister;
import io.cuboid.jdbc.catalog.MetadataRequest;
import io.cuboid.jdbc.catalog.ProductInfo;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session in this process. */
public record LocalSession(Session session) implements DriverSession {
  private record Prepared(PreparedCommand command) implements PreparedSql {
    @Override
    public StatementDescription description() {
      return new StatementDescription(
          command.returnsRows(), command.columns(), command.parameters());
    }

    @Override
    public Result execute(
        List<Expr.Literal> arguments,
        ExpectedResult expected,
        long maxRows,
        Cancellation cancellation) {
      return command.execute(arguments, expected, maxRows, cancellation);
    }

    @Override
    public void executeBatch(
        List<List<Expr.Literal>> batch,
        Cancellation cancellation,
        Consumer<Result.Count> committed) {
      command.executeBatch(batch, cancellation, committed);
    }
  }

  @Override
  public PreparedSql prepare(String sql) {
    return new Prepared(session.prepare(sql));
  }

  @Override
  public Result execute(
      String sql,
      List<Expr.Literal> arguments,
      ExpectedResult expected,
      long maxRows,
      Cancellation cancellation) {
    return session.execute(sql, arguments, expected, maxRows, cancellation);
  }

  @Override
  public void executeBatch(
      String sql,
      List<List<Expr.Literal>> batch,
      Cancellation cancellation,
      Consumer<Result.Count> committed) {
    session.executeBatch(sql, batch, cancellation, committed);
  }

  @Override
  public Result.Rows list(MetadataRequest listing) {
    return MetadataLister.list(session.metadata(), listing);
  }

  @Override
  public String user() {
    return session.user();
  }

  @Override
  public String version() {
    return ProductInfo.VERSION;
  }

  @Override
  public ZoneId timeZone() {
    return session.timeZone();
  }

  @Override
  public boolean autoCommit() {
    return session.autoCommit();
  }

  @Override
  public void setAutoCommit(boolean autoCommit) {
    session.setAutoCommit(autoCommit);
  }

  @Override
  public boolean readOnly() {
    return session.readOnly();
  }

  @Override
  public void setReadOnly(boolean readOnly) {
    session.setReadOnly(readOnly);
  }

  @Override
  public boolean offerSessionValue(String name, @Nullable String value) {
    boolean trusted = session.isTrusted();
    if (trusted) {
      session.setSessionValue(name, value);
    }
    return trusted;
  }

  @Override
  public void clearSessionValues() {
    session.sessionValues().clear();
  }

  @Override
  public void endTransaction() {
    session.sessionValues().clearLocal();
  }

  /** There is no network. */
  @Override
  public void setNetworkTimeout(Duration timeout) {}

  @Override
  public boolean answersWithin(Duration timeout) {
    try {
      return session.isLoggedIn();
    } catch (CuboidException unreadable) {
      return false;
    }
  }

  @Override
  public boolean isLost() {
    return false;
  }

  @Override
  public void close() {
    session.close();
  }
}
