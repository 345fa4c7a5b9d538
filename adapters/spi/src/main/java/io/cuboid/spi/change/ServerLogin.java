package io.cuboid.spi.change;

/** A server's address and credentials. */
public record ServerLogin(
    String host, int port, String database, String user, String password, Tls tls) {
  /** How much of TLS the source's URL asks for. */
  public enum Tls {
    DISABLED,
    PREFERRED,
    REQUIRED,
    VERIFY_CA,
    VERIFY_IDENTITY
  }

  /** Leaves the password out. */
  @Override
  public String toString() {
    return host + ":" + port;
  }
}
