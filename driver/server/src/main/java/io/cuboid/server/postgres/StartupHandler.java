package io.cuboid.server.postgres;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Session;
import io.cuboid.server.postgres.wire.FrontendMessage;
import io.cuboid.server.postgres.wire.MessageWriter;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.spi.error.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A connection's first messages: TLS, and then a cancel request or a user's name and password. */
final class StartupHandler {
  private static final int MAJOR_VERSION = 3;
  private static final int CANCEL_REQUEST = 80_877_102;
  private static final int TLS_REQUEST = 80_877_103;
  private static final int GSS_REQUEST = 80_877_104;
  private static final Pattern OPTION =
      Pattern.compile("\\G\\s*(?:-c\\s*|--)([\\w.-]+)=((?:\\\\.|\\S)*+)\\s*");

  private final Host host;
  private final Optional<SSLContext> tls;
  private final PostgresLimits limits;
  private Socket socket;
  private MessageWriter out;

  /** A client that has logged in, with the settings that it asked for. */
  record Authenticated(
      Session session,
      String database,
      Map<String, String> settings,
      InputStream in,
      MessageWriter out) {}

  StartupHandler(Socket socket, Host host, Optional<SSLContext> tls, PostgresLimits limits)
      throws IOException {
    this.socket = socket;
    this.host = host;
    this.tls = tls;
    this.limits = limits;
    out = new MessageWriter(socket.getOutputStream(), limits.unread());
  }

  MessageWriter out() {
    return out;
  }

  /** Empty for a cancel request, which is handed to {@code cancel} and gets no answer. */
  Optional<Authenticated> admit(Consumer<Backend.Key> cancel) throws IOException {
    Set<Integer> asked = new HashSet<>();
    while (true) {
      // Nothing is read ahead, so no byte sent before TLS began can pass for one sent within it.
      FrontendMessage first =
          FrontendMessage.read(0, socket.getInputStream(), PostgresLimits.LOGIN_BYTES);
      int code = first.int32();
      if (code == CANCEL_REQUEST) {
        cancel.accept(new Backend.Key(first.int32(), first.int32()));
        return Optional.empty();
      }
      if ((code != TLS_REQUEST && code != GSS_REQUEST) || !asked.add(code)) {
        return Optional.of(start(code, first));
      }
      boolean secure = code == TLS_REQUEST && tls.isPresent();
      out.letter(secure ? 'S' : 'N').flush();
      if (secure) {
        socket = tls.get().getSocketFactory().createSocket(socket, null, true);
        out = new MessageWriter(socket.getOutputStream(), limits.unread());
      }
    }
  }

  private Authenticated start(int version, FrontendMessage message) throws IOException {
    if (version >>> 16 != MAJOR_VERSION) {
      throw SqlState.NOT_SUPPORTED.error("The server speaks only version 3 of the protocol");
    }
    if (tls.isPresent() && !(socket instanceof SSLSocket)) {
      throw SqlState.LOGIN_REFUSED.error("The server takes only TLS; set sslmode to verify-full");
    }
    Map<String, String> fields = new LinkedHashMap<>();
    for (String name = message.text(); !name.isEmpty(); name = message.text()) {
      fields.put(name, message.text());
    }
    message.expectEnd();
    declineExtensions(version & 0xFFFF, fields);
    String user = Objects.requireNonNullElse(fields.remove("user"), "");
    String database = Objects.requireNonNullElse(fields.remove("database"), "");
    Map<String, String> settings =
        options(Objects.requireNonNullElse(fields.remove("options"), ""));
    settings.putAll(fields);
    if (user.isEmpty()) {
      throw SqlState.LOGIN_REFUSED.error("The client gave no user name");
    }
    String client = "postgres " + socket.getInetAddress().getHostAddress();
    InputStream in = socket.getInputStream();
    Session session =
        host.needsLogin()
            ? new ScramLogin(out, this::password).open(host, user, client)
            : host.connect(user, "", client);
    return new Authenticated(session, database.isEmpty() ? user : database, settings, in, out);
  }

  private void declineExtensions(int minorVersion, Map<String, String> fields) {
    List<String> extensions =
        fields.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList();
    if (minorVersion > 0 || !extensions.isEmpty()) {
      out.begin('v').int32(MAJOR_VERSION << 16).int32(extensions.size());
      extensions.forEach(out::text);
      out.end();
      extensions.forEach(fields::remove);
    }
  }

  /** The settings in text such as {@code -c search_path=shop}. */
  private static Map<String, String> options(String text) {
    Map<String, String> settings = new LinkedHashMap<>();
    Matcher option = OPTION.matcher(text);
    int end = 0;
    while (option.find()) {
      settings.put(option.group(1).replace('-', '_'), option.group(2).replaceAll("\\\\(.)", "$1"));
      end = option.end();
    }
    if (!text.substring(end).isBlank()) {
      throw SqlState.BAD_ARGUMENT.error("Each of a connection's options reads -c name=value");
    }
    return settings;
  }

  private FrontendMessage password() throws IOException {
    out.flush();
    int type = socket.getInputStream().read();
    if (type < 0) {
      throw new EOFException();
    } else if (type != 'p') {
      throw FrontendMessage.malformed("A password was expected");
    }
    return FrontendMessage.read(type, socket.getInputStream(), PostgresLimits.LOGIN_BYTES);
  }
}
