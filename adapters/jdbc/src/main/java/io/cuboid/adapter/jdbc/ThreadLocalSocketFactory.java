package io.cuboid.adapter.jdbc;

import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Hands a driver the socket that its caller made. Public, and fed through the calling thread, only
 * because drivers take a socket factory by its class name.
 */
public final class ThreadLocalSocketFactory extends SocketFactory {
  private static final ThreadLocal<@Nullable Socket> LENT = new ThreadLocal<>();

  static void set(Socket socket) {
    LENT.set(socket);
  }

  static void remove() {
    LENT.remove();
  }

  @Override
  public Socket createSocket() {
    Socket lent = LENT.get();
    return lent == null ? new Socket() : lent;
  }

  @Override
  public Socket createSocket(String host, int port) throws SocketException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws SocketException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws SocketException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws SocketException {
    throw unconnectedOnly();
  }

  private static SocketException unconnectedOnly() {
    return new SocketException("Only unconnected sockets are lent");
  }
}
