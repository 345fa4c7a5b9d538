package io.cuboid.wide.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.error.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One request with a JSON body, which leaves no connection and no thread behind. */
public record Http(int status, String body) {
  private static final int MAX_REPLY_BYTES = 8 << 20;

  public static Http send(
      String method, String url, @Nullable Object json, Duration timeout, Cancellation cancellation)
      throws IOException {
    HttpURLConnection connection;
    try {
      connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    } catch (IllegalArgumentException | ClassCastException | MalformedURLException e) {
      // Its own message would repeat the URL, which may be a secret.
      throw new IOException("the URL is not valid");
    }
    try (Cancellation.Registration unused = cancellation.whenCancelled(connection::disconnect)) {
      connection.setRequestMethod(method);
      connection.setRequestProperty("Connection", "close");
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout((int) Math.min(timeout.toMillis(), 10_000));
      connection.setReadTimeout((int) timeout.toMillis());
      if (json != null) {
        byte[] bytes = RecordJson.write(json).getBytes(UTF_8);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        // Without a stated length, the JDK would send a POST again by itself.
        connection.setFixedLengthStreamingMode(bytes.length);
        connection.getOutputStream().write(bytes);
      }
      int status = connection.getResponseCode();
      InputStream reply =
          status < HttpURLConnection.HTTP_BAD_REQUEST
              ? connection.getInputStream()
              : connection.getErrorStream();
      return new Http(
          status, reply == null ? "" : new String(reply.readNBytes(MAX_REPLY_BYTES), UTF_8));
    } finally {
      connection.disconnect();
    }
  }

  public boolean succeeded() {
    return status / 100 == 2;
  }
}
