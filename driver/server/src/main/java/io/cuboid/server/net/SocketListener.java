package io.cuboid.server.net;

import io.cuboid.spi.error.SqlState;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketOption;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;

/** Accepts sockets, up to a number, and gives each a thread. */
public final class SocketListener implements AutoCloseable {
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

  /** A peer whose machine or network is gone is noticed after two minutes of silence. */
  private static final Map<SocketOption<Integer>, Integer> PROBES =
      Map.of(
          ExtendedSocketOptions.TCP_KEEPIDLE, 60,
          ExtendedSocketOptions.TCP_KEEPINTERVAL, 10,
          ExtendedSocketOptions.TCP_KEEPCOUNT, 6);

  private final ServerSocket server = new ServerSocket();
  private final Map<Socket, Thread> clients = new ConcurrentHashMap<>();
  private final Thread acceptor;
  private final int maxSockets;
  private final SocketHandler handler;

  /** Serves one socket, which is closed afterwards. */
  public interface SocketHandler {
    void hold(Socket socket) throws IOException;
  }

  /** Binds the address. A socket past {@code maxSockets} is closed at once. */
  public SocketListener(
      String name, InetSocketAddress address, int maxSockets, SocketHandler handler)
      throws IOException {
    this.maxSockets = maxSockets;
    this.handler = handler;
    try {
      server.bind(address, maxSockets);
    } catch (IOException e) {
      server.close();
      throw SqlState.IO_ERROR.error(
          "Cannot listen on %s, port %d: %s"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
    acceptor = daemon(name, this::acceptAll);
  }

  /** A thread that is yet to be started, and does not keep the JVM alive. */
  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  public void start() {
    acceptor.start();
  }

  public int port() {
    return server.getLocalPort();
  }

  /**
   * Takes no more sockets, and waits up to {@code timeout} for the open ones to end by themselves.
   */
  public void drain(Duration timeout) {
    hangUp(server);
    await(List.of(acceptor), TIME_TO_STOP);
    await(clients.values(), timeout);
  }

  @Override
  public void close() {
    drain(Duration.ZERO);
    clients.keySet().forEach(SocketListener::hangUp);
    await(clients.values(), TIME_TO_STOP);
  }

  private void acceptAll() {
    while (!server.isClosed()) {
      try {
        Socket socket = server.accept();
        if (clients.size() >= maxSockets) {
          hangUp(socket);
        } else {
          Thread thread = daemon(acceptor.getName() + "-client", () -> serve(socket));
          clients.put(socket, thread);
          thread.start();
        }
      } catch (IOException e) {
        // Either this was closed, or the process has no file descriptor to spare for now.
        LockSupport.parkNanos(server.isClosed() ? 0 : PAUSE_AFTER_FAILURE.toNanos());
      }
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      for (Map.Entry<SocketOption<Integer>, Integer> probe : PROBES.entrySet()) {
        if (socket.supportedOptions().contains(probe.getKey())) {
          socket.setOption(probe.getKey(), probe.getValue());
        }
      }
      handler.hold(socket);
    } catch (IOException e) {
      // The client is gone, which is not worth reporting.
    } finally {
      clients.remove(socket);
    }
  }

  /** Closes a socket, which wakes whoever waits on it. */
  public static void hangUp(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // Nothing more can be done to close it.
    }
  }

  private static void await(Collection<Thread> threads, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
