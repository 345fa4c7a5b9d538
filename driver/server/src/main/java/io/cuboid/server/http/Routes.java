package io.cuboid.server.http;

import io.cuboid.database.session.Host;
import io.cuboid.server.api.JsonApi;
import io.cuboid.server.avatica.AvaticaHandler;
import io.cuboid.server.page.PageFiles;
import io.cuboid.spi.error.CuboidException;
import java.io.IOException;
import java.util.Objects;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** Passes each request to Avatica, the API, the page's files or the check of health. */
final class Routes {
  private final Host host;
  private final AvaticaHandler avatica;
  private final SameOriginPolicy originPolicy;
  private final JsonApi api;

  Routes(Host host, AvaticaHandler avatica, SameOriginPolicy originPolicy, JsonApi api) {
    this.originPolicy = originPolicy;
    this.api = api;
    this.host = host;
    this.avatica = avatica;
  }

  void handle(ClassicHttpRequest request, ClassicHttpResponse response, HttpSocket socket)
      throws IOException {
    String path = Objects.requireNonNullElse(request.getPath(), "/").split("\\?", 2)[0];
    switch (request.getMethod() + " " + path) {
      case "POST /" -> avatica(request, response, socket);
      case "GET /health", "HEAD /health" -> health(response);
      default -> {
        if (!originPolicy.admits(request, response)) {
          return;
        }
        if (path.startsWith(JsonApi.PREFIX)) {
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
    } else {
      avatica.handle(request, response, socket);
    }
  }

  private static void say(ClassicHttpResponse response, int status, String text) {
    response.setCode(status);
    response.setEntity(new StringEntity(text + "\n"));
  }
}
