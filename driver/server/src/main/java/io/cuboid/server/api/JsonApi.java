package io.cuboid.server.api;

import io.cuboid.database.session.Host;
import io.cuboid.jdbc.session.ErrorTranslator;
import io.cuboid.jdbc.wire.AvaticaJson;
import io.cuboid.server.net.HttpPeer;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;

/** Answers {@code POST /api/...}. Safe for any number of threads. */
public final class JsonApi implements AutoCloseable {
  public static final String PREFIX = "/api/";

  private static final int MAX_REQUEST_BYTES = 1 << 20;

  private final BrowserLogins logins;
  private final Map<String, Function<ApiCall, Object>> routes;

  public JsonApi(Host host, boolean tls) {
    logins = new BrowserLogins(host, tls);
    QueryRoutes queries = new QueryRoutes();
    routes =
        Map.ofEntries(
            Map.entry("tables", TableRoutes::list),
            Map.entry("table", TableRoutes::describe),
            Map.entry("olap", queries::olap),
            Map.entry("progress", queries::progress),
            Map.entry("values", QueryRoutes::values),
            Map.entry("csv", CsvDownload::new),
            Map.entry("reports/list", ReportRoutes::list),
            Map.entry("reports/get", ReportRoutes::get),
            Map.entry("reports/save", ReportRoutes::save),
            Map.entry("reports/drop", ReportRoutes::drop),
            Map.entry("reports/share", ReportRoutes::share),
            Map.entry("access/list", AccessRequestRoutes::list),
            Map.entry("access/request", AccessRequestRoutes::ask),
            Map.entry("access/approve", AccessRequestRoutes::approve),
            Map.entry("access/reject", AccessRequestRoutes::reject),
            Map.entry("wide-tables/list", WideTableRoutes::list),
            Map.entry("wide-tables/create", WideTableRoutes::create),
            Map.entry("wide-tables/start", call -> WideTableRoutes.run("START", call)),
            Map.entry("wide-tables/stop", call -> WideTableRoutes.run("STOP", call)));
  }

  public void handle(
      String path, ClassicHttpRequest request, ClassicHttpResponse response, HttpPeer client)
      throws IOException {
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    HttpEntity entity = request.getEntity();
    // Against cross-site requests: no form can send this content type, and another site's script
    // must first pass a CORS preflight.
    if (!request.getMethod().equals("POST")
        || entity == null
        || !String.valueOf(entity.getContentType()).matches("(?i)application/json\\s*(;.*)?")) {
      refuse(
          response,
          HttpStatus.SC_BAD_REQUEST,
          SqlState.BAD_ARGUMENT.error("The API takes a POST with Content-Type: application/json"));
      return;
    }
    byte[] bytes =
        entity.getContentLength() > MAX_REQUEST_BYTES
            ? null
            : entity.getContent().readNBytes(MAX_REQUEST_BYTES + 1);
    if (bytes == null || bytes.length > MAX_REQUEST_BYTES) {
      refuse(
          response,
          HttpStatus.SC_REQUEST_TOO_LONG,
          SqlState.LIMIT_EXCEEDED.error("A request may take " + (MAX_REQUEST_BYTES >> 20) + " MB"));
      return;
    }
    try {
      Object reply =
          answer(
              path.substring(PREFIX.length()),
              RequestBody.parse(bytes),
              logins.visit(request, response, client),
              client);
      response.setEntity(reply instanceof CsvDownload download ? download : json(reply));
    } catch (ExecutionException e) {
      fail(response, Objects.requireNonNull(e.getCause()));
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(response, e);
    }
  }

  private Object answer(String route, RequestBody body, BrowserLogins.Visit visit, HttpPeer client)
      throws IOException, ExecutionException {
    return switch (route) {
      case "session" -> visit.describe();
      case "login" -> client.await(() -> visit.logIn(body.text("user"), body.text("password")));
      case "logout" -> visit.logOut();
      default -> run(route(route), new ApiCall(visit.connect(), body, client));
    };
  }

  private Function<ApiCall, Object> route(String name) {
    Function<ApiCall, Object> route = routes.get(name);
    if (route == null) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "The API has no route '" + name + "'" + Names.suggestion(name, routes.keySet()));
    }
    return route;
  }

  /** Closing the session stops whatever still runs for a client that has gone. */
  private static Object run(Function<ApiCall, Object> route, ApiCall call)
      throws IOException, ExecutionException {
    Object reply = null;
    try {
      reply = call.client().await(() -> route.apply(call));
      return reply;
    } finally {
      if (!(reply instanceof CsvDownload)) {
        call.session().close();
      }
    }
  }

  /** Answers with an error and closes the connection, without reading the rest of the request. */
  private static void refuse(ClassicHttpResponse response, int status, CuboidException reason) {
    fail(response, reason);
    response.setCode(status);
    response.setHeader(HttpHeaders.CONNECTION, "close");
  }

  private static void fail(ClassicHttpResponse response, Throwable cause) {
    CuboidException failure = ErrorTranslator.explain(cause);
    response.setCode(status(failure.state()));
    response.setEntity(
        json(
            Map.of(
                "error", String.valueOf(failure.getMessage()), "state", failure.state().code())));
  }

  private static int status(SqlState state) {
    return switch (state) {
      case LOGIN_REFUSED -> HttpStatus.SC_UNAUTHORIZED;
      case DENIED -> HttpStatus.SC_FORBIDDEN;
      case UNKNOWN_OBJECT, UNKNOWN_TABLE -> HttpStatus.SC_NOT_FOUND;
      case ALREADY_EXISTS, WRONG_STATE -> HttpStatus.SC_CONFLICT;
      default ->
          state.code().matches("(08|53|57|58|XX).*")
              ? HttpStatus.SC_SERVER_ERROR
              : HttpStatus.SC_BAD_REQUEST;
    };
  }

  private static HttpEntity json(Object reply) {
    return new ByteArrayEntity(AvaticaJson.write(reply), ContentType.APPLICATION_JSON);
  }

  @Override
  public void close() {
    logins.close();
  }
}
