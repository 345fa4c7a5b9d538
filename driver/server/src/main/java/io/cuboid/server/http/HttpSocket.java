package io.cuboid.server.http;

import io.cuboid.server.net.HttpLimits;
import io.cuboid.server.net.HttpPeer;
import io.cuboid.server.net.SocketListener;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestParserFactory;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.io.HttpRequestHandler;
import org.apache.hc.core5.http.io.support.BasicHttpServerExpectationDecorator;
import org.apache.hc.core5.http.io.support.BasicHttpServerRequestHandler;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessor;
import org.apache.hc.core5.http.protocol.ResponseConnControl;
import org.apache.hc.core5.http.protocol.ResponseContent;
import org.apache.hc.core5.util.Timeout;

/** One client's socket. It is under a deadline whenever the server is not working for it. */
final class HttpSocket implements HttpPeer {
  private static final Http1Config HEAD_LIMITS =
      Http1Config.custom()
          .setMaxLineLength(HttpLimits.HEADER_BYTES)
          .setMaxHeaderCount(HttpLimits.HEADERS)
          .build();
  // A connection does not pass its limits on to the parser that it makes by default.
  private static final DefaultHttpRequestParserFactory PARSERS =
      new DefaultHttpRequestParserFactory(HEAD_LIMITS);
  private static final HttpProcessor FRAMING =
      new DefaultHttpProcessor(new ResponseContent(), new ResponseConnControl());
  private static final long MILLIS_BETWEEN_LOOKS = 250;

  private final Socket socket;
  private final Duration transfer;
  private final ExecutorService workers;
  private final DefaultBHttpServerConnection http =
      new DefaultBHttpServerConnection("http", HEAD_LIMITS, null, null, null, null, PARSERS, null);
  private volatile long clockStart = System.nanoTime();
  private volatile boolean working;

  HttpSocket(Socket socket, Duration transfer, ExecutorService workers) {
    this.socket = socket;
    this.transfer = transfer;
    this.workers = workers;
  }

  /** Answers requests until either side hangs up. */
  void serve(Optional<SSLContext> tls, Routes routes) throws IOException {
    HttpRequestHandler handler =
        (request, response, context) -> routes.handle(request, response, this);
    HttpService service =
        new HttpService(
            FRAMING,
            new BasicHttpServerExpectationDecorator(
                new BasicHttpServerRequestHandler((request, context) -> handler)));
    try {
      http.bind(
          tls.isPresent() ? tls.get().getSocketFactory().createSocket(socket, null, true) : socket);
      while (http.isOpen() && http.isDataAvailable(Timeout.DISABLED)) {
        restartClock();
        service.handleRequest(http, HttpCoreContext.create());
        restartClock();
      }
    } catch (HttpException | RejectedExecutionException e) {
      // The client spoke no HTTP, or the server is closing.
    }
  }

  @Override
  public String address() {
    return socket.getInetAddress().getHostAddress();
  }

  @Override
  public int port() {
    return socket.getLocalPort();
  }

  @Override
  public void hangUp() {
    // The socket beneath any TLS, which unlike the one above never waits for a writer.
    SocketListener.hangUp(socket);
  }

  @Override
  public <T> T await(Callable<T> work) throws IOException, ExecutionException {
    working = true;
    try {
      Future<T> result = workers.submit(work);
      while (true) {
        try {
          return result.get(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          if (http.isStale()) {
            throw new IOException("The client hung up", e);
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    } finally {
      restartClock();
      working = false;
    }
  }

  void closeIfOverdue() {
    if (!working && System.nanoTime() - clockStart > transfer.toNanos()) {
      hangUp();
    }
  }

  void readNoMore() {
    SocketListener.hangUp(socket::shutdownInput);
  }

  private void restartClock() {
    clockStart = System.nanoTime();
  }
}
