package io.cuboid.database.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.type.Names;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * What is stored of a password: the salted and stretched verifier of SCRAM-SHA-256 (RFC 7677), with
 * its bytes in Base64. It checks a password as well as a client's proof.
 */
public record Scram(String encodedSalt, int iterations, String storedKey, String serverKey) {
  private static final int ITERATIONS = 65_536;
  private static final int SALT_BYTES = 16;
  private static final String HMAC = "HmacSHA256";
  private static final SecureRandom RANDOM = new SecureRandom();

  static Scram of(String password) {
    byte[] salt = new byte[SALT_BYTES];
    RANDOM.nextBytes(salt);
    return of(password, salt, ITERATIONS);
  }

  /** For a name that is no user's: no password matches it, and its salt is always the same. */
  static Scram decoy(String secret, String user) {
    byte[] salt =
        Arrays.copyOf(hmac(("salt " + secret).getBytes(UTF_8), Names.key(user)), SALT_BYTES);
    return new Scram(encode(salt), ITERATIONS, encode(new byte[32]), encode(new byte[32]));
  }

  private static Scram of(String password, byte[] salt, int iterations) {
    // PostgreSQL's clients prepare a password in this way before they stretch it.
    char[] prepared = Normalizer.normalize(password, Normalizer.Form.NFKC).toCharArray();
    try {
      byte[] salted =
          SecretKeyFactory.getInstance("PBKDF2With" + HMAC)
              .generateSecret(new PBEKeySpec(prepared, salt, iterations, 256))
              .getEncoded();
      return new Scram(
          encode(salt),
          iterations,
          encode(hash(hmac(salted, "Client Key"))),
          encode(hmac(salted, "Server Key")));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public byte[] salt() {
    return decode(encodedSalt);
  }

  public byte[] serverSignature(String authMessage) {
    return hmac(decode(serverKey), authMessage);
  }

  boolean accepts(String password) {
    return MessageDigest.isEqual(
        decode(of(password, salt(), iterations).storedKey), decode(storedKey));
  }

  boolean accepts(String authMessage, byte[] clientProof) {
    byte[] clientKey = hmac(decode(storedKey), authMessage);
    if (clientProof.length != clientKey.length) {
      return false;
    }
    for (int at = 0; at < clientKey.length; at++) {
      clientKey[at] ^= clientProof[at];
    }
    return MessageDigest.isEqual(hash(clientKey), decode(storedKey));
  }

  private static byte[] hmac(byte[] key, String text) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key, HMAC));
      return mac.doFinal(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] hash(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] decode(String text) {
    return Base64.getDecoder().decode(text);
  }
}
