package io.cuboid.tck.server.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A front end with a cookie jar. In the JSON that it is given, {@code `} stands for {@code "}. */
public final class ApiClient {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .build();
  private final String url;

  public ApiClient(String url) {
    this.url = url;
  }

  HttpResponse<String> logIn(String user) throws IOException, InterruptedException {
    return send("login", "{`user`: `%s`, `password`: `%s`}".formatted(user, Shop.PASSWORD));
  }

  public HttpResponse<String> send(String route, String body)
      throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(URI.create(url + "/api/" + route))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body.replace('`', '"')))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  JsonNode call(String route, String body) throws IOException, InterruptedException {
    HttpResponse<String> response = send(route, body);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JSON.readTree(response.body());
  }

  /** The status, the SQLState and the message. */
  String failure(String route, String body) throws IOException, InterruptedException {
    HttpResponse<String> response = send(route, body);
    JsonNode reply = JSON.readTree(response.body());
    return response.statusCode()
        + " "
        + reply.path("state").asText()
        + " "
        + reply.path("error").asText();
  }
}
