package io.cuboid.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;

/**
 * A request's body, which fails if the server stops reading it. A socket's timeout covers only
 * reads, so a body too large for the socket's buffer is written under a timer that ends with it.
 */
final class TimedEntity extends AbstractHttpEntity {
  private static final int SLICE_BYTES = 64 << 10;

  private final byte[] json;
  private final Duration timeout;
  private final Runnable closeSocket;
  private volatile boolean timedOut;

  TimedEntity(byte[] json, Duration timeout, Runnable closeSocket) {
    super(ContentType.APPLICATION_JSON, null);
    this.json = json;
    this.timeout = timeout;
    this.closeSocket = closeSocket;
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    if (json.length <= SLICE_BYTES || timeout.isZero()) {
      out.write(json);
      return;
    }
    Timer timer = new Timer("cuboid-http-timeout", true);
    try {
      for (int at = 0; at < json.length; at += SLICE_BYTES) {
        TimerTask expiry = new Expiry();
        timer.schedule(expiry, timeout.toMillis());
        out.write(json, at, Math.min(SLICE_BYTES, json.length - at));
        expiry.cancel();
      }
    } catch (IOException e) {
      throw timedOut ? new SocketTimeoutException("Write timed out") : e;
    } finally {
      timer.cancel();
    }
  }

  @Override
  public long getContentLength() {
    return json.length;
  }

  @Override
  public InputStream getContent() {
    return new ByteArrayInputStream(json);
  }

  @Override
  public boolean isStreaming() {
    return false;
  }

  @Override
  public void close() {}

  private final class Expiry extends TimerTask {
    @Override
    public void run() {
      timedOut = true;
      closeSocket.run();
    }
  }
}
