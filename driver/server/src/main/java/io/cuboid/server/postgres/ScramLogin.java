package io.cuboid.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.database.security.Scram;
import io.cuboid.database.session.Host;
import io.cuboid.database.session.Session;
import io.cuboid.server.postgres.wire.FrontendMessage;
import io.cuboid.server.postgres.wire.MessageWriter;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The messages of SCRAM-SHA-256 (RFC 7677), without channel binding. The host checks the proof. */
record ScramLogin(MessageWriter out, Replies replies) {
  private static final String MECHANISM = "SCRAM-SHA-256";
  private static final int OFFER = 10;
  private static final int CHALLENGE = 11;
  private static final int SIGNATURE = 12;
  private static final int NONCE_BYTES = 18;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** The name in it is ignored, as it is by PostgreSQL. */
  private static final Pattern FIRST =
      Pattern.compile("(?<header>[ny],,)(?<bare>n=[^,]*,r=(?<nonce>[!-+\\--~]+)(?:,.*)?)");

  private static final Pattern LAST =
      Pattern.compile(
          "(?<unproven>c=(?<header>[^,]*),r=(?<nonce>[^,]*)(?:,.*)?),p=(?<proof>[\\w+/&&[^_]]{43}=)");

  /** Flushes the pending messages, and reads the client's reply. */
  interface Replies {
    FrontendMessage next() throws IOException;
  }

  Session open(Host host, String user, String client) throws IOException {
    out.begin('R').int32(OFFER).text(MECHANISM).letter('\0').end();
    FrontendMessage initial = replies.next();
    if (!initial.text().equals(MECHANISM)) {
      throw FrontendMessage.malformed("The only mechanism is " + MECHANISM);
    }
    Matcher first = match(FIRST, initial.bytes(initial.int32()));

    Scram scram = host.scram(user);
    byte[] random = new byte[NONCE_BYTES];
    RANDOM.nextBytes(random);
    String nonce = first.group("nonce") + base64(random);
    String challenge = "r=" + nonce + ",s=" + base64(scram.salt()) + ",i=" + scram.iterations();
    out.begin('R').int32(CHALLENGE).bytes(challenge.getBytes(UTF_8)).end();
    Matcher last = match(LAST, replies.next().rest());
    if (!last.group("nonce").equals(nonce)
        || !last.group("header").equals(base64(first.group("header").getBytes(UTF_8)))) {
      throw FrontendMessage.malformed("It does not answer the challenge");
    }

    String said = String.join(",", first.group("bare"), challenge, last.group("unproven"));
    byte[] signature = ("v=" + base64(scram.serverSignature(said))).getBytes(UTF_8);
    Session session =
        host.connect(user, said, Base64.getDecoder().decode(last.group("proof")), client);
    out.begin('R').int32(SIGNATURE).bytes(signature).end();
    return session;
  }

  private static Matcher match(Pattern form, byte[] message) {
    Matcher parts = form.matcher(FrontendMessage.utf8(message));
    if (!parts.matches()) {
      throw FrontendMessage.malformed(
          "It does not follow " + MECHANISM + " without channel binding");
    }
    return parts;
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
