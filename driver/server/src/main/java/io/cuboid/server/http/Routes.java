package io.cuboid.server.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.cuboid.database.session.Host;
import io.cuboid.jdbc.link.Faults;
import io.cuboid.jdbc.wire.Json;
import io.cuboid.server.api.Api;
import io.cuboid.server.page.PageFiles;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** Passes each request to Avatica, the API, the page's files or the check of health. */
final class Routes {
  /** Holds the secret of a connection, whose id alone is of no use. */
  private static final String COOKIE = "cuboid_connection=";

  private static final Pattern COOKIE_SEPARATOR = Pattern.compile(";\\s*");

  private final Host host;
  private final Connections connections;
  private final Site site;
  private final Api api;

  Routes(Host host, Connections connections, Site site, Api api) {
    this.site = site;
    this.api = api;
    this.host = host;
    this.connections = connections;
  }

  void handle(ClassicHttpRequest request, ClassicHttpResponse response, HttpSocket socket)
      throws IOException {
    String path = Objects.requireNonNullElse(request.getPath(), "/").split("\\?", 2)[0];
    switch (request.getMethod() + " " + path) {
      case "POST /" -> avatica(request, response, socket);
      case "GET /health", "HEAD /health" -> health(response);
      default -> {
        if (!site.admits(request, response)) {
          return;
        }
        if (path.startsWith(Api.PREFIX)) {
          api.handle(path, request, response, socket);
        } else if (!PageFiles.serve(path, request, response)) {
          say(response, HttpStatus.SC_NOT_FOUND, "This is Cuboid. Its page is at /");
        }
      }
    }
  }

  private void health(ClassicHttpResponse response) {
    try {
      // It reads the catalog.
      host.needsLogin();
      say(response, HttpStatus.SC_OK, "ok");
    } catch (CuboidException e) {
      say(response, HttpStatus.SC_SERVICE_UNAVAILABLE, "The database cannot be read");
    }
  }

  private void avatica(ClassicHttpRequest request, ClassicHttpResponse response, HttpSocket socket)
      throws IOException {
    if (request.containsHeader("Origin")) {
      // Any page that the user visits could otherwise reach a server on loopback.
      say(response, HttpStatus.SC_FORBIDDEN, "A web page may not use this route");
      return;
    }
    Optional<ClientConnection> connection = secret(request).flatMap(connections::find);
    try {
      Optional<Request> read =
          read(request, connection.isPresent() ? Json.MAX_REQUEST_BYTES : HttpLimits.LOGIN_BYTES);
      if (read.isEmpty()) {
        send(response, HttpStatus.SC_REQUEST_TOO_LONG, Reply.failure(tooLarge(connection)));
      } else if ("openConnection".equals(read.get().request())) {
        logIn(read.get(), response, socket);
      } else {
        answer(connection.orElseThrow(Connections::unknown), read.get(), response, socket);
      }
    } catch (JsonProcessingException e) {
      String problem = "The request is not Avatica's JSON: " + e.getOriginalMessage();
      send(
          response, HttpStatus.SC_BAD_REQUEST, Reply.failure(SqlState.BAD_ARGUMENT.error(problem)));
    } catch (ExecutionException e) {
      send(response, Reply.failure(Faults.explain(Objects.requireNonNull(e.getCause()))));
    } catch (CuboidException | OutOfMemoryError e) {
      send(response, Reply.failure(Faults.explain(e)));
    }
  }

  private void logIn(Request request, ClassicHttpResponse response, HttpSocket socket)
      throws IOException, ExecutionException {
    Connections.Opened opened = socket.await(() -> connections.open(request, socket.address()));
    response.setHeader(
        HttpHeaders.SET_COOKIE, COOKIE + opened.secret() + "; Path=/; HttpOnly; SameSite=Strict");
    send(response, opened.reply());
  }

  private void answer(
      ClientConnection connection, Request request, ClassicHttpResponse response, HttpSocket socket)
      throws IOException, ExecutionException {
    try {
      send(response, socket.await(() -> connection.answer(request)));
    } catch (IOException gone) {
      connection.close();
      throw gone;
    }
  }

  /** Missing if it is longer than the limit. */
  private static Optional<Request> read(ClassicHttpRequest request, int limit) throws IOException {
    HttpEntity entity = request.getEntity();
    if (entity != null && entity.getContentLength() > limit) {
      return Optional.empty();
    }
    byte[] body = entity == null ? new byte[0] : entity.getContent().readNBytes(limit + 1);
    return body.length > limit
        ? Optional.empty()
        : Optional.of(Json.read(new ByteArrayInputStream(body), Request.class));
  }

  private static CuboidException tooLarge(Optional<ClientConnection> connection) {
    return connection.isPresent()
        ? SqlState.LIMIT_EXCEEDED.error(
            "A request may take " + (Json.MAX_REQUEST_BYTES >> 20) + " MB")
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
  private static void send(ClassicHttpResponse response, Reply reply) {
    send(response, reply.isFailure() ? HttpStatus.SC_SERVER_ERROR : HttpStatus.SC_OK, reply);
  }

  private static void send(ClassicHttpResponse response, int status, Reply reply) {
    response.setCode(status);
    response.setEntity(
        new ByteArrayEntity(Json.write(reply.fields()), ContentType.APPLICATION_JSON));
  }

  private static void say(ClassicHttpResponse response, int status, String text) {
    response.setCode(status);
    response.setEntity(new StringEntity(text + "\n"));
  }
}
