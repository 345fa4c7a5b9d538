package io.cuboid.server.postgres;

import io.cuboid.database.session.Session;
import io.cuboid.database.session.SqlScript;
import io.cuboid.server.postgres.statement.ControlStatementParser;
import io.cuboid.server.postgres.statement.DatabaseStatement;
import io.cuboid.server.postgres.statement.PgStatement;
import io.cuboid.server.postgres.statement.SessionState;
import io.cuboid.server.postgres.type.PgParameter;
import io.cuboid.server.postgres.type.RowFormat;
import io.cuboid.server.postgres.wire.FrontendMessage;
import io.cuboid.server.postgres.wire.MessageWriter;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Answers the messages of the simple and the extended query protocol. */
final class QueryProtocol {
  private static final int NULL_LENGTH = -1;

  private final Session session;
  private final SessionState state;
  private final StatementResponder responder;
  private final MessageWriter out;
  private final ControlStatementParser statements;
  private final InsertBatch inserts;
  private final NamedObjects<PgPreparedStatement> prepared =
      new NamedObjects<>(
          "prepared statement",
          SqlState.UNKNOWN_STATEMENT,
          SqlState.DUPLICATE_STATEMENT,
          unused -> {});
  private final NamedObjects<Portal> portals =
      new NamedObjects<>(
          "portal", SqlState.UNKNOWN_PORTAL, SqlState.DUPLICATE_PORTAL, Portal::close);

  /** After an error, the messages that the client had already sent along are ignored. */
  private boolean skipping;

  QueryProtocol(Session session, SessionState state, StatementResponder responder) {
    this.session = session;
    this.state = state;
    this.responder = responder;
    out = responder.out();
    statements = new ControlStatementParser(session, state, this::deallocate);
    inserts = new InsertBatch(responder);
  }

  boolean holdsResult() {
    return portals.all().anyMatch(Portal::isHalfRead);
  }

  /** Throws only what ends the connection. */
  void answer(FrontendMessage message, BooleanSupplier ending) throws IOException {
    if (skipping && message.type() != 'S') {
      return;
    }
    try {
      dispatch(message);
      inserts.count(message.size());
      if (out.isFull()) {
        inserts.commit();
        out.flush();
      }
    } catch (RuntimeException | AssertionError | StackOverflowError | OutOfMemoryError e) {
      CuboidException failure = explain(e);
      boolean loggedOut = failure.state() == SqlState.LOGIN_REFUSED && !session.isLoggedIn();
      if (failure.state() == SqlState.PROTOCOL_VIOLATION || loggedOut || ending.getAsBoolean()) {
        throw failure;
      }
      inserts.abandon();
      portals.remove("");
      responder.fail(failure);
      out.flush();
      skipping = true;
    }
    if ("SQF".indexOf(message.type()) >= 0) {
      skipping = false;
      if (!state.inBlock()) {
        portals.clear();
      }
      responder.ready();
    }
  }

  static CuboidException explain(Throwable failure) {
    if (failure instanceof CuboidException known) {
      return known;
    } else if (failure instanceof OutOfMemoryError) {
      return SqlState.OUT_OF_MEMORY.error("The server's Java heap is full; raise -Xmx");
    }
    return failure instanceof StackOverflowError
        ? SqlState.LIMIT_EXCEEDED.error("The statement is nested too deeply")
        : SqlState.INTERNAL_ERROR.error("Internal error in Cuboid: " + failure, failure);
  }

  private void dispatch(FrontendMessage message) throws IOException {
    switch (message.type()) {
      case 'Q' -> query(message);
      case 'P' -> parse(message);
      case 'B' -> bind(message);
      case 'D' -> describe(message);
      case 'E' -> execute(message);
      case 'C' -> close(message);
      case 'S' -> inserts.commit();
      case 'H' -> {
        inserts.commit();
        out.flush();
      }
      case 'F' ->
          throw SqlState.NOT_SUPPORTED.error(
              "A fast-path function call is not supported"); // The rest of a COPY FROM STDIN that
      // was refused.
      case 'd', 'c', 'f' -> {}
      default ->
          throw FrontendMessage.malformed("There is none of the type " + (int) message.type());
    }
  }

  private void query(FrontendMessage message) throws IOException {
    String text = message.text();
    message.expectEnd();
    inserts.commit();
    prepared.remove("");
    portals.remove("");
    List<SqlScript.Statement> script = SqlScript.split(text);
    if (script.isEmpty()) {
      responder.complete("", 0);
    }
    for (SqlScript.Statement each : script) {
      PgPreparedStatement once = new PgPreparedStatement(statements.read(each.sql()), List.of());
      try (Portal portal = new Portal(once, List.of(), List.of(), responder)) {
        portal.describe();
        portal.execute(0);
      }
      if (out.isFull()) {
        out.flush();
      }
    }
  }

  private void parse(FrontendMessage message) {
    String name = message.text();
    String text = message.text();
    List<Integer> types = message.list(message::int32);
    message.expectEnd();
    prepared.put(name, message.size(), () -> prepare(text, types, !name.isEmpty()));
    out.begin('1').end();
  }

  private PgPreparedStatement prepare(String text, List<Integer> types, boolean kept) {
    List<SqlScript.Statement> script = SqlScript.split(text);
    if (script.size() > 1) {
      throw SqlState.SYNTAX_ERROR.error("A prepared statement is one statement, not several");
    }
    PgStatement statement =
        script.isEmpty() ? ControlStatementParser.EMPTY : read(script.get(0).sql());
    responder.check(statement);
    boolean checked =
        kept || (statement instanceof DatabaseStatement sql && sql.mayHaveParameters());
    return new PgPreparedStatement(
        statement, PgParameter.of(types, checked ? statement.parameters() : List.of()));
  }

  private PgStatement read(String text) {
    return inserts
        .waiting(text)
        .map(PgStatement.class::cast)
        .orElseGet(() -> statements.read(text));
  }

  private void bind(FrontendMessage message) {
    String name = message.text();
    PgPreparedStatement statement = prepared.get(message.text());
    List<Integer> formatCodes = message.list(message::int16);
    List<Optional<byte[]>> values = message.list(() -> value(message));
    List<Integer> resultCodes = message.list(message::int16);
    message.expectEnd();
    List<Boolean> binary = RowFormat.areBinary(formatCodes, values.size());
    if (values.size() != statement.parameters().size()) {
      throw SqlState.UNBOUND_PARAMETER.error(
          "The statement has %d parameters, and was given %d values"
              .formatted(statement.parameters().size(), values.size()));
    }
    List<Expr.Literal> arguments = new ArrayList<>();
    for (PgParameter parameter : statement.parameters()) {
      int index = arguments.size();
      arguments.add(
          values
              .get(index)
              .map(value -> parameter.read(value, binary.get(index), session::timeZone))
              .orElseGet(parameter::missing));
    }
    portals.put(
        name, message.size(), () -> new Portal(statement, arguments, resultCodes, responder));
    out.begin('2').end();
  }

  private static Optional<byte[]> value(FrontendMessage message) {
    int length = message.int32();
    return length == NULL_LENGTH ? Optional.empty() : Optional.of(message.bytes(length));
  }

  private void describe(FrontendMessage message) {
    boolean ofPortal = namesPortal(message);
    String name = message.text();
    message.expectEnd();
    if (!ofPortal) {
      prepared.get(name).describe(out);
    } else if (portals.get(name).statement().returnsRows()) {
      inserts.commit();
      portals.get(name).describe();
    } else {
      out.begin('n').end();
    }
  }

  private void execute(FrontendMessage message) throws IOException {
    Portal portal = portals.get(message.text());
    int maxRows = message.int32();
    message.expectEnd();
    if (!inserts.offer(portal)) {
      portal.execute(maxRows);
    }
  }

  private void close(FrontendMessage message) {
    (namesPortal(message) ? portals : prepared).remove(message.text());
    message.expectEnd();
    out.begin('3').end();
  }

  private static boolean namesPortal(FrontendMessage message) {
    return switch (message.letter()) {
      case 'P' -> true;
      case 'S' -> false;
      default -> throw FrontendMessage.malformed("It names neither a statement nor a portal");
    };
  }

  private void deallocate(Optional<String> name) {
    name.ifPresent(prepared::get);
    name.ifPresentOrElse(prepared::remove, prepared::clear);
  }
}
