package io.cuboid.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.spi.error.Cancellation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MalformedURLException;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test's thread plays the server, byte by byte, while another one sends the request. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpClientTest {
  private static final Duration LONG = Duration.ofSeconds(30);
  private static final Duration SHORT = Duration.ofMillis(200);
  private static final HttpRequest GET = new HttpRequest("GET", "/a?b=1", null, LONG);
  private static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

  private final ExecutorService caller = Executors.newSingleThreadExecutor();
  private final Cancellation cancellation = new Cancellation();
  private ServerSocket server;
  private HttpClient client;

  @BeforeEach
  void listen() throws IOException {
    server = new ServerSocket(0, 5, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    client = new HttpClient(url() + "/base", options(ProxySelector.of(null)));
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
    caller.shutdown();
  }

  @Test
  void reusesAConnectionUntilTheServerClosesIt() throws Exception {
    Future<HttpResponse<byte[]>> first = send(GET);
    try (Socket socket = server.accept()) {
      assertThat(answer(socket, OK))
          .contains("GET /base/a?b=1 HTTP/1.1", "Host: 127.0.0.1:" + server.getLocalPort());
      assertThat(first.get().body()).asString(UTF_8).isEqualTo("ok");

      Future<HttpResponse<byte[]>> second = send(new HttpRequest("POST", "", null, LONG));
      assertThat(
              answer(
                  socket,
                  "HTTP/1.1 404 No\r\nTransfer-Encoding: chunked\r\nX-A: b\r\n\r\n1\r\nn\r\n0\r\n\r\n"))
          .contains("Content-Length: 0");
      assertThat(second.get().status()).isEqualTo(404);
      assertThat(second.get().header("x-a")).containsExactly("b");
      assertThat(second.get().body()).asString(UTF_8).isEqualTo("n");
    }
    Future<HttpResponse<byte[]>> third = send(GET);
    try (Socket socket = server.accept()) {
      answer(socket, OK);
      assertThat(third.get().succeeded()).isTrue();
    }
  }

  @Test
  void neverRepeatsARequestOrFollowsARedirect() throws Exception {
    Future<HttpResponse<byte[]>> redirected = send(GET);
    try (Socket socket = server.accept()) {
      answer(socket, "HTTP/1.1 302 Found\r\nLocation: /c\r\nContent-Length: 0\r\n\r\n");
      assertThat(redirected.get().status()).isEqualTo(302);
      Future<HttpResponse<byte[]>> unanswered = send(GET);
      answer(socket, "");
      socket.shutdownOutput();
      assertThatThrownBy(unanswered::get).hasCauseInstanceOf(IOException.class);
    }
    server.setSoTimeout(50);
    assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
  }

  @Test
  void aBodyThatIsCutShortIsAnError() throws Exception {
    Future<HttpResponse<byte[]>> response = send(GET);
    try (Socket socket = server.accept()) {
      answer(socket, "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nok");
    }
    assertThatThrownBy(response::get).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void cancellingClosesTheSocket() throws Exception {
    Future<HttpResponse<byte[]>> response = send(GET);
    try (Socket socket = server.accept()) {
      answer(socket, "");
      cancellation.cancel("Stop");
      assertThatThrownBy(response::get).hasCauseInstanceOf(SocketException.class);
      assertThat(socket.getInputStream().read()).isNegative();
    }
  }

  @Test
  void timesOutOnAServerThatNeitherReadsNorWrites() {
    assertThatThrownBy(() -> client.send(new HttpRequest("GET", "", null, SHORT), cancellation))
        .isInstanceOf(SocketTimeoutException.class);
    assertThatThrownBy(
            () -> client.send(new HttpRequest("POST", "", new byte[32 << 20], SHORT), cancellation))
        .isInstanceOf(SocketTimeoutException.class)
        .hasMessage("Write timed out");
  }

  @Test
  void aClosedPortCannotBeConnectedTo() throws IOException {
    server.close();
    assertThatThrownBy(() -> client.send(GET, cancellation)).isInstanceOf(ConnectException.class);
  }

  @Test
  void aBadUrlIsNotRepeated() {
    for (String url :
        List.of("secret", "file:///secret", "http:///secret", url() + "/secret\r\nX: y")) {
      assertThatThrownBy(() -> HttpClient.sendOnce(url, GET, cancellation))
          .isInstanceOf(MalformedURLException.class)
          .hasMessage("the URL is not valid");
    }
  }

  @Test
  void asksAProxyForTheWholeUrlOrForATunnel() throws Exception {
    HttpClient.Options proxied =
        options(ProxySelector.of((InetSocketAddress) server.getLocalSocketAddress()));
    String target = "127.0.0.1:" + server.getLocalPort();

    client = new HttpClient("http://" + target, proxied);
    Future<HttpResponse<byte[]>> plain = send(GET);
    try (Socket socket = server.accept()) {
      assertThat(answer(socket, OK)).startsWith("GET http://" + target + "/a?b=1 HTTP/1.1");
      assertThat(plain.get().succeeded()).isTrue();
    }
    client.close();

    client = new HttpClient("https://" + target, proxied);
    Future<HttpResponse<byte[]>> secure = send(GET);
    try (Socket socket = server.accept()) {
      assertThat(answer(socket, "HTTP/1.1 200 OK\r\n\r\n"))
          .startsWith("CONNECT " + target + " HTTP/1.1");
      int tlsHandshakeRecord = 22;
      assertThat(socket.getInputStream().read()).isEqualTo(tlsHandshakeRecord);
    }
    assertThatThrownBy(secure::get).hasCauseInstanceOf(IOException.class);
  }

  private String url() {
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  private static HttpClient.Options options(ProxySelector proxies) {
    return new HttpClient.Options(Optional.empty(), proxies, LONG, Duration.ZERO);
  }

  private Future<HttpResponse<byte[]>> send(HttpRequest request) {
    return caller.submit(() -> client.send(request, cancellation));
  }

  /** Reads a request without a body, writes the response, and returns the request's lines. */
  private static List<String> answer(Socket socket, String response) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    List<String> lines = new ArrayList<>();
    for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
      lines.add(line);
    }
    socket.getOutputStream().write(response.getBytes(UTF_8));
    return lines;
  }
}
