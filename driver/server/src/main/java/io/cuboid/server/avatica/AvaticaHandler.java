package io.cuboid.server.avatica;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.cuboid.database.session.Host;
import io.cuboid.jdbc.session.ErrorTranslator;
import io.cuboid.jdbc.wire.AvaticaJson;
import io.cuboid.server.net.HttpLimits;
import io.cuboid.server.net.HttpPeer;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;

/** Answers the HTTP requests of Avatica's protocol. Safe for any number of threads. */
public final class AvaticaHandler implements AutoCloseable {
  /** Holds the secret of a connection, whose id alone is of no use. */
  private static final String COOKIE = "cuboid_connection=";

  private static final Pattern COOKIE_SEPARATOR = Pattern.compile(";\\s*");

  private final ConnectionRegistry connections;

  public AvaticaHandler(Host host, HttpLimits limits, Executor workers) {
    connections = new ConnectionRegistry(host, limits, workers);
  }

  /** Closes the connections whose {@link Lease} has run out. */
  public void closeSilentConnections() {
    connections.closeSilent();
  }

  @Override
  public void close() {
    connections.close();
  }

  public void handle(ClassicHttpRequest request, ClassicHttpResponse response, HttpPeer peer)
      throws IOException {
    Optional<ClientConnection> connection = secret(request).flatMap(connections::find);
    try {
      Optional<AvaticaRequest> read =
          read(
              request,
              connection.isPresent() ? AvaticaJson.MAX_REQUEST_BYTES : HttpLimits.LOGIN_BYTES);
      if (read.isEmpty()) {
        send(response, HttpStatus.SC_REQUEST_TOO_LONG, AvaticaReply.failure(tooLarge(connection)));
      } else if ("openConnection".equals(read.get().request())) {
        logIn(read.get(), response, peer);
      } else {
        answer(connection.orElseThrow(ConnectionRegistry::unknown), read.get(), response, peer);
      }
    } catch (JsonProcessingException e) {
      String problem = "The request is not Avatica's JSON: " + e.getOriginalMessage();
      send(
          response,
          HttpStatus.SC_BAD_REQUEST,
          AvaticaReply.failure(SqlState.BAD_ARGUMENT.error(problem)));
    } catch (ExecutionException e) {
      send(
          response,
          AvaticaReply.failure(ErrorTranslator.explain(Objects.requireNonNull(e.getCause()))));
    } catch (CuboidException | OutOfMemoryError e) {
      send(response, AvaticaReply.failure(ErrorTranslator.explain(e)));
    }
  }

  private void logIn(AvaticaRequest request, ClassicHttpResponse response, HttpPeer peer)
      throws IOException, ExecutionException {
    ConnectionRegistry.Opened opened = peer.await(() -> connections.open(request, peer.address()));
    response.setHeader(
        HttpHeaders.SET_COOKIE, COOKIE + opened.secret() + "; Path=/; HttpOnly; SameSite=Strict");
    send(response, opened.reply());
  }

  private void answer(
      ClientConnection connection,
      AvaticaRequest request,
      ClassicHttpResponse response,
      HttpPeer peer)
      throws IOException, ExecutionException {
    try {
      send(response, peer.await(() -> connection.answer(request)));
    } catch (IOException gone) {
      connection.close();
      throw gone;
    }
  }

  /** The request, or empty if it is longer than {@code limit} bytes. */
  private static Optional<AvaticaRequest> read(ClassicHttpRequest request, int limit)
      throws IOException {
    HttpEntity entity = request.getEntity();
    if (entity != null && entity.getContentLength() > limit) {
      return Optional.empty();
    }
    byte[] body = entity == null ? new byte[0] : entity.getContent().readNBytes(limit + 1);
    return body.length > limit
        ? Optional.empty()
        : Optional.of(AvaticaJson.read(new ByteArrayInputStream(body), AvaticaRequest.class));
  }

  private static CuboidException tooLarge(Optional<ClientConnection> connection) {
    return connection.isPresent()
        ? SqlState.LIMIT_EXCEEDED.error(
            "A request may take " + (AvaticaJson.MAX_REQUEST_BYTES >> 20) + " MB")
        : SqlState.CONNECTION_CLOSED.error(
            "The server has no such connection, and a login may take %d KB"
                .formatted(HttpLimits.LOGIN_BYTES >> 10));
  }

  private static Optional<String> secret(ClassicHttpRequest request) {
    return Stream.of(request.getHeaders(HttpHeaders.COOKIE))
        .flatMap(header -> COOKIE_SEPARATOR.splitAsStream(header.getValue()))
        .filter(cookie -> cookie.startsWith(COOKIE))
        .map(cookie -> cookie.substring(COOKIE.length()))
        .findFirst();
  }

  /** Avatica's clients look for a failure under status 500, whoever is at fault. */
  private static void send(ClassicHttpResponse response, AvaticaReply reply) {
    send(response, reply.isFailure() ? HttpStatus.SC_SERVER_ERROR : HttpStatus.SC_OK, reply);
  }

  private static void send(ClassicHttpResponse response, int status, AvaticaReply reply) {
    response.setCode(status);
    response.setEntity(
        new ByteArrayEntity(AvaticaJson.write(reply.fields()), ContentType.APPLICATION_JSON));
  }
}
