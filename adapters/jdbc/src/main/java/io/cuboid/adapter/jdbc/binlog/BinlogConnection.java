package io.cuboid.adapter.jdbc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.ServerException;
import io.cuboid.spi.change.LogPosition;
import io.cuboid.spi.change.ServerLogin;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.remote.Timeouts;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * A connection over which the server sends its log, with the thread that receives it. The library
 * only carries the events: it would read names in the JVM's charset, skip what it cannot decode,
 * and fail on tables that nobody follows.
 */
public final class BinlogConnection implements AutoCloseable {
  private static final int WAITING_EVENTS = 128;
  private static final int HEARTBEAT_MILLIS = 200;
  private static final int LOG_UNREADABLE = 1236;

  /** Held here, since a logger that is collected forgets its level. */
  private static final Logger SILENCED = Logger.getLogger(Client.class.getName());

  static {
    SILENCED.setLevel(Level.OFF);
  }

  private final String source;
  private final Duration silence;
  private final Socket socket = new Socket();
  private final BlockingQueue<RawEvent> events = new ArrayBlockingQueue<>(WAITING_EVENTS);
  private final Thread receiver;
  private volatile @Nullable Exception failure;

  /** The library logs under the name of its client's class. */
  private static final class Client extends BinaryLogClient {
    Client(ServerLogin login) {
      super(login.host(), login.port(), asUtf8(login.user()), asUtf8(login.password()));
    }

    /**
     * Text re-encoded so that it arrives as UTF-8, since the library sends it in the JVM's charset.
     */
    private static String asUtf8(String text) {
      return new String(text.getBytes(UTF_8), Charset.defaultCharset());
    }
  }

  /**
   * Starts to connect.
   *
   * @param verifier checks the server's certificate, if the login asks for that
   * @param silence after which the server counts as lost
   */
  public BinlogConnection(
      String source,
      ServerLogin login,
      Optional<SSLContext> verifier,
      Duration silence,
      LogPosition from) {
    this.source = source;
    this.silence = silence;
    Client client = new Client(login);
    // A server drops a replica whose number another one takes.
    client.setServerId(ThreadLocalRandom.current().nextLong(1L << 30, 1L << 31));
    client.setBinlogFilename(from.file());
    client.setBinlogPosition(from.offset());
    client.setKeepAlive(false);
    client.setHeartbeatInterval(HEARTBEAT_MILLIS);
    client.setNetWriteTimeout(Duration.ofHours(1).toSeconds());
    client.setConnectTimeout(silence.toMillis());
    client.setThreadFactory(BinlogConnection::newThread);
    client.setSocketFactory(this::timedSocket);
    client.setSSLMode(
        verifier.isPresent() ? SSLMode.REQUIRED : SSLMode.valueOf(login.tls().name()));
    verifier.ifPresent(
        context -> client.setSslSocketFactory(plain -> secured(plain, context, login)));
    client.setEventDeserializer(new EventForwarder());
    client.registerLifecycleListener(new Failures());
    receiver = newThread(() -> receive(client));
    receiver.start();
  }

  /** Null if none came in time. */
  @Nullable RawEvent next(Duration timeout) {
    try {
      Exception ended = failure;
      RawEvent event =
          ended == null ? events.poll(timeout.toNanos(), TimeUnit.NANOSECONDS) : events.poll();
      if (event == null && ended != null) {
        throw explain(ended);
      }
      return event;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error("The thread was interrupted", e);
    }
  }

  @Override
  public void close() {
    fail(new EOFException("closed"));
    try {
      receiver.join(Timeouts.CLEANUP.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private CuboidException explain(Exception cause) {
    return cause instanceof ServerException refusal && refusal.getErrorCode() == LOG_UNREADABLE
        ? SqlState.WRONG_STATE.error(
            "The binlog of '%s' is purged or cannot be read: %s"
                .formatted(source, cause.getMessage()),
            cause)
        : SqlState.SOURCE_FAILED.error(
            "Source '%s' does not send its binlog: %s".formatted(source, cause.getMessage()),
            cause);
  }

  private void receive(Client client) {
    try {
      client.connect();
      fail(new EOFException("it closed the connection"));
    } catch (IOException | RuntimeException e) {
      fail(e);
    } catch (OutOfMemoryError e) {
      fail(new IOException("an event does not fit the heap", e));
    }
  }

  private synchronized void fail(Exception cause) {
    if (failure == null) {
      failure = cause;
    }
    try {
      socket.close();
    } catch (IOException e) {
      // It is closed all the same.
    }
  }

  private Socket timedSocket() throws SocketException {
    socket.setSoTimeout((int) silence.toMillis());
    return socket;
  }

  private static SSLSocket secured(Socket plain, SSLContext context, ServerLogin login)
      throws SocketException {
    try {
      SSLSocket secured =
          (SSLSocket)
              context.getSocketFactory().createSocket(plain, login.host(), login.port(), true);
      SSLParameters parameters = secured.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm(
          login.tls() == ServerLogin.Tls.VERIFY_IDENTITY ? "HTTPS" : null);
      secured.setSSLParameters(parameters);
      return secured;
    } catch (IOException e) {
      throw (SocketException) new SocketException(e.getMessage()).initCause(e);
    }
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "cuboid-binlog");
    thread.setDaemon(true);
    return thread;
  }

  /** Queues each event's raw bytes, and returns a dummy event to the library. */
  private final class EventForwarder extends EventDeserializer {
    @Override
    public Event nextEvent(ByteArrayInputStream in) throws IOException {
      RawEvent event = RawEvent.read(in);
      try {
        // After a failure an event may be missing, so no later one is passed on.
        while (failure == null && !events.offer(event, HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS)) {}
      } catch (InterruptedException e) {
        fail(e);
      }
      if (failure != null) {
        throw new EOFException();
      }
      EventHeaderV4 nothing = new EventHeaderV4();
      nothing.setEventType(EventType.IGNORABLE);
      return new Event(nothing, null);
    }
  }

  private final class Failures extends BinaryLogClient.AbstractLifecycleListener {
    @Override
    public void onCommunicationFailure(BinaryLogClient client, Exception cause) {
      fail(cause);
    }

    @Override
    public void onEventDeserializationFailure(BinaryLogClient client, Exception cause) {
      fail(cause);
    }
  }
}
