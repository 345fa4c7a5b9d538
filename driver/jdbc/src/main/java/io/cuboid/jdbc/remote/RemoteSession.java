package io.cuboid.jdbc.remote;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.jdbc.catalog.MetadataRequest;
import io.cuboid.jdbc.session.DriverSession;
import io.cuboid.jdbc.session.PreparedSql;
import io.cuboid.jdbc.session.StatementDescription;
import io.cuboid.jdbc.wire.TypedValue;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session on a server. */
public final class RemoteSession implements DriverSession {
  private final ServerConnection server;
  private final Queue<Integer> spareStatements = new ConcurrentLinkedQueue<>();
  private final boolean alwaysReadOnly;
  private final String version;
  private volatile AvaticaResponse.Properties properties;
  // These two are cached from the latest statement, or each converted value would cost a request.
  private volatile String user;
  private volatile ZoneId timeZone;

  private RemoteSession(ServerConnection server, AvaticaResponse opened, boolean alwaysReadOnly) {
    this.server = server;
    this.alwaysReadOnly = alwaysReadOnly;
    user = AvaticaResponse.present(opened.user());
    version = AvaticaResponse.present(opened.version());
    properties = AvaticaResponse.present(opened.connProps());
    timeZone = zoneOf(opened);
  }

  public static RemoteSession open(ServerAddress address) {
    ServerConnection server = new ServerConnection(address);
    AvaticaResponse opened = server.open();
    try {
      RemoteSession session = new RemoteSession(server, opened, address.settings().readOnly());
      if (session.alwaysReadOnly) {
        session.setReadOnly(true);
      }
      address
          .threads()
          .ifPresent(
              threads ->
                  session.execute(
                      "SET threads = " + threads,
                      List.of(),
                      ExpectedResult.COUNT,
                      0,
                      new Cancellation()));
      return session;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  @Override
  public PreparedSql prepare(String sql) {
    RemoteStatement statement = statement(new Cancellation());
    AvaticaResponse prepared = statement.ask("prepare", Map.of("sql", sql));
    statement.finish();
    timeZone = zoneOf(prepared);
    return new Prepared(
        this,
        sql,
        AvaticaResponse.present(AvaticaResponse.present(prepared.statement()).signature())
            .toDescription());
  }

  /** Each run sends the text, by which the server's session finds the statement again. */
  private record Prepared(RemoteSession session, String sql, StatementDescription description)
      implements PreparedSql {
    @Override
    public Result execute(
        List<Expr.Literal> arguments,
        ExpectedResult expected,
        long maxRows,
        Cancellation cancellation) {
      return session.execute(sql, arguments, expected, maxRows, cancellation);
    }

    @Override
    public void executeBatch(
        List<List<Expr.Literal>> batch,
        Cancellation cancellation,
        Consumer<Result.Count> committed) {
      session.executeBatch(sql, batch, cancellation, committed);
    }
  }

  @Override
  public Result execute(
      String sql,
      List<Expr.Literal> arguments,
      ExpectedResult expected,
      long maxRows,
      Cancellation cancellation) {
    RemoteStatement statement = statement(cancellation);
    AvaticaResponse executed =
        statement.ask(
            "prepareAndExecute",
            Map.of(
                "sql",
                sql,
                "parameterValues",
                typed(arguments),
                "expected",
                expected,
                "maxRowsTotal",
                maxRows,
                "maxRowsInFirstFrame",
                RemoteRows.FIRST_FRAME_ROWS));
    user = AvaticaResponse.present(executed.user());
    timeZone = zoneOf(executed);
    AvaticaResponse result = AvaticaResponse.present(executed.results()).get(0);
    if (result.updateCount() < 0) {
      return new RemoteRows(statement, result, executed.allWarnings());
    }
    statement.finish();
    return new Result.Count(result.updateCount(), executed.allWarnings());
  }

  @Override
  public void executeBatch(
      String sql,
      List<List<Expr.Literal>> batch,
      Cancellation cancellation,
      Consumer<Result.Count> committed) {
    List<List<TypedValue>> values = batch.stream().map(RemoteSession::typed).toList();
    RemoteStatement statement = statement(cancellation);
    AvaticaResponse response =
        statement.send("executeBatch", Map.of("sql", sql, "parameterValues", values));
    for (long rows : Objects.requireNonNullElse(response.updateCounts(), List.<Long>of())) {
      committed.accept(new Result.Count(rows, response.allWarnings()));
    }
    statement.check(response);
    statement.finish();
  }

  @Override
  public Result.Rows list(MetadataRequest listing) {
    Map<String, @Nullable Object> fields = new HashMap<>();
    fields.put("catalog", listing.catalog());
    fields.put("schemaPattern", listing.schemas());
    fields.put("tableNamePattern", listing.names());
    fields.put("columnNamePattern", listing.columns());
    fields.put("typeList", listing.types());
    RemoteStatement statement = statement(new Cancellation());
    AvaticaResponse listed = statement.ask(listing.kind().method(), fields);
    return new RemoteRows(statement, listed, listed.allWarnings());
  }

  @Override
  public String user() {
    return user;
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public ZoneId timeZone() {
    return timeZone;
  }

  @Override
  public boolean autoCommit() {
    return properties.autoCommit();
  }

  @Override
  public void setAutoCommit(boolean autoCommit) {
    if (autoCommit != autoCommit()) {
      sync("connProps", Map.of("autoCommit", autoCommit));
    }
  }

  @Override
  public boolean readOnly() {
    return properties.readOnly();
  }

  @Override
  public void setReadOnly(boolean readOnly) {
    boolean wanted = readOnly || alwaysReadOnly;
    if (wanted != readOnly()) {
      sync("connProps", Map.of("readOnly", wanted));
    }
  }

  @Override
  public boolean offerSessionValue(String name, @Nullable String value) {
    return sync("sessionValues", Collections.singletonMap(name, value)).trusted();
  }

  @Override
  public void clearSessionValues() {
    sync("endRequest", true);
  }

  @Override
  public void endTransaction() {
    if (!autoCommit()) {
      server.send("commit", Map.of()).orThrow();
    }
  }

  @Override
  public void setNetworkTimeout(Duration timeout) {
    server.setNetworkTimeout(timeout);
  }

  @Override
  public boolean answersWithin(Duration timeout) {
    return server.ping(timeout);
  }

  @Override
  public boolean isLost() {
    return server.hasEnded();
  }

  @Override
  public void close() {
    server.close();
  }

  private synchronized AvaticaResponse sync(String field, Object value) {
    AvaticaResponse synced = server.send("connectionSync", Map.of(field, value)).orThrow();
    properties = AvaticaResponse.present(synced.connProps());
    return synced;
  }

  private RemoteStatement statement(Cancellation cancellation) {
    cancellation.check();
    return new RemoteStatement(server, spareStatements, cancellation);
  }

  private static ZoneId zoneOf(AvaticaResponse response) {
    return ZoneId.of(AvaticaResponse.present(response.timeZone()));
  }

  private static List<TypedValue> typed(List<Expr.Literal> arguments) {
    return arguments.stream().map(TypedValue::of).toList();
  }
}
