package io.cuboid.server.avatica;

import io.cuboid.jdbc.catalog.MetadataLister;
import io.cuboid.jdbc.catalog.MetadataRequest;
import io.cuboid.jdbc.catalog.ProductInfo;
import io.cuboid.jdbc.session.DriverSession;
import io.cuboid.server.net.HttpLimits;
import io.cuboid.spi.error.SqlState;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** A client's session and statements. Its requests may arrive on several sockets at once. */
final class ClientConnection {
  private final String id;
  private final DriverSession session;
  private final boolean extended;
  private final Lease lease;
  private final Executor workers;
  private final Runnable onClose;
  private final Map<Integer, ClientStatement> statements = new ConcurrentHashMap<>();
  private int lastStatementId;

  /** An {@code extended} client has asked for the fields that Cuboid adds. */
  ClientConnection(
      String id,
      DriverSession session,
      boolean extended,
      Lease lease,
      Executor workers,
      Runnable onClose) {
    this.id = id;
    this.session = session;
    this.extended = extended;
    this.lease = lease;
    this.workers = workers;
    this.onClose = onClose;
  }

  AvaticaReply greeting() {
    return finish(
        new AvaticaReply("openConnection")
            .adding("user", session.user())
            .adding("version", session.version())
            .adding("timeZone", session.timeZone().getId())
            .adding("connProps", properties())
            .adding("leaseMillis", lease.length().toMillis()));
  }

  AvaticaReply answer(AvaticaRequest request) {
    if (!id.equals(request.connection())) {
      throw ConnectionRegistry.unknown();
    }
    lease.requestBegan();
    try {
      return finish(dispatch(AvaticaRequest.required("request", request.request()), request));
    } finally {
      lease.requestEnded();
    }
  }

  boolean isLoggedIn() {
    return session.answersWithin(Duration.ZERO);
  }

  boolean isSilent() {
    return lease.hasRunOut();
  }

  void close() {
    onClose.run();
    try (session) {
      statements.values().forEach(ClientStatement::close);
    }
  }

  private AvaticaReply finish(AvaticaReply reply) {
    return extended ? reply.extended() : reply;
  }

  private AvaticaReply dispatch(String name, AvaticaRequest request) {
    return switch (name) {
      case "connectionSync" -> sync(request);
      case "databaseProperties" -> new AvaticaReply(name).with("map", ProductInfo.PROPERTIES);
      case "commit" -> {
        session.endTransaction();
        yield new AvaticaReply(name);
      }
      case "rollback" -> {
        session.rollBack();
        yield new AvaticaReply(name);
      }
      case "closeConnection" -> {
        close();
        yield new AvaticaReply(name);
      }
      case "createStatement" -> newStatement().reply(name);
      case "closeStatement" -> {
        ClientStatement statement = statements.remove(request.statement());
        if (statement != null) {
          statement.close();
        }
        yield new AvaticaReply(name);
      }
      case "prepare" -> namedOrNew(request).prepare(request);
      case "execute" -> named(request).executePrepared(request);
      case "prepareAndExecute" -> named(request).execute(request);
      case "executeBatch" -> named(request).executeBatch(request);
      case "prepareAndExecuteBatch" -> named(request).executeEach(request);
      case "fetch" -> named(request).fetch(request);
      default -> {
        MetadataRequest listing = listing(name, request);
        yield namedOrNew(request).list(listing);
      }
    };
  }

  private AvaticaReply sync(AvaticaRequest request) {
    if (!isLoggedIn()) {
      // A pool asks in this way whether the connection is still of use.
      throw SqlState.LOGIN_REFUSED.error("The login has ended; connect again");
    }
    if (request.endRequest()) {
      session.clearSessionValues();
    }
    AvaticaRequest.Properties wanted = request.connProps();
    if (wanted != null) {
      if (wanted.schema() != null && !wanted.schema().equalsIgnoreCase(MetadataLister.SCHEMA)) {
        throw SqlState.NOT_SUPPORTED.error("The default schema is always " + MetadataLister.SCHEMA);
      }
      if (wanted.transactionIsolation() > Connection.TRANSACTION_READ_COMMITTED) {
        throw SqlState.NOT_SUPPORTED.error("Isolation that spans statements is not supported");
      }
      if (wanted.autoCommit() != null) {
        session.setAutoCommit(wanted.autoCommit());
      }
      if (wanted.readOnly() != null) {
        session.setReadOnly(wanted.readOnly());
      }
    }
    AvaticaReply reply = new AvaticaReply("connectionSync").with("connProps", properties());
    if (request.sessionValues() != null) {
      request
          .sessionValues()
          .forEach(
              (name, value) -> reply.adding("trusted", session.offerSessionValue(name, value)));
    }
    return reply;
  }

  private Map<String, Object> properties() {
    return Map.of(
        "connProps",
        "connPropsImpl",
        "autoCommit",
        session.autoCommit(),
        "readOnly",
        session.readOnly(),
        "transactionIsolation",
        Connection.TRANSACTION_NONE,
        "schema",
        MetadataLister.SCHEMA);
  }

  private static MetadataRequest listing(String name, AvaticaRequest request) {
    return new MetadataRequest(
        Stream.of(MetadataRequest.Kind.values())
            .filter(kind -> kind.method().equals(name))
            .findFirst()
            .orElseThrow(() -> SqlState.NOT_SUPPORTED.error("There is no request '" + name + "'")),
        request.catalog(),
        request.schemaPattern(),
        request.tableNamePattern(),
        request.columnNamePattern(),
        request.typeList());
  }

  private ClientStatement named(AvaticaRequest request) {
    ClientStatement statement = statements.get(request.statement());
    if (statement == null) {
      throw ClientStatement.isClosed();
    }
    return statement;
  }

  /** In Avatica these requests make a statement; Cuboid's client names a spare one. */
  private ClientStatement namedOrNew(AvaticaRequest request) {
    return request.statementId() == null ? newStatement() : named(request);
  }

  private synchronized ClientStatement newStatement() {
    if (statements.size() >= HttpLimits.STATEMENTS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A connection may have " + HttpLimits.STATEMENTS + " statements open; close some");
    }
    int statementId = ++lastStatementId;
    ClientStatement statement = new ClientStatement(id, statementId, session, workers);
    statements.put(statementId, statement);
    return statement;
  }
}
