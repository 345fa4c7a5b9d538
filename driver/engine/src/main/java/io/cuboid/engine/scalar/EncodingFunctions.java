package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.NONDETERMINISTIC;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.zip.CRC32;

/** Hashes, and bytes as text. Text counts as its UTF-8. */
final class EncodingFunctions {
  private EncodingFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Hashes and encodings");
    ofBytes(family, "md5", "The MD5 hash, in hexadecimal.", Type.VARCHAR, hash("MD5"));
    ofBytes(family, "sha1", "The SHA-1 hash, in hexadecimal.", Type.VARCHAR, hash("SHA-1"));
    ofBytes(family, "sha256", "The SHA-256 hash, in hexadecimal.", Type.VARCHAR, hash("SHA-256"));
    ofBytes(
        family,
        "crc32",
        "The CRC-32 checksum.",
        Type.BIGINT,
        Kernel.ofLong(EncodingFunctions::crc));
    ofBytes(
            family,
            "hex to_hex",
            "The bytes or the integer in hexadecimal.",
            Type.VARCHAR,
            Kernel.ofValue(in -> HexFormat.of().withUpperCase().formatHex(in.bytes(0))))
        .form(
            "n INTEGER",
            Type.VARCHAR,
            Kernel.ofValue(in -> Long.toHexString(in.asLong(0)).toUpperCase(Locale.ROOT)));
    family
        .define("unhex from_hex", "The bytes that hexadecimal text spells.")
        .form(
            "text VARCHAR",
            Type.VARBINARY,
            decoding(
                "hexadecimal",
                text -> HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text)));
    family
        .define("bin", "The integer in binary.")
        .form("n INTEGER", Type.VARCHAR, Kernel.ofValue(in -> Long.toBinaryString(in.asLong(0))));
    ofBytes(
        family,
        "to_base64 base64",
        "The bytes in Base64.",
        Type.VARCHAR,
        Kernel.ofValue(in -> Base64.getEncoder().encode(in.bytes(0))));
    family
        .define("from_base64", "The bytes that Base64 text spells.")
        .form("text VARCHAR", Type.VARBINARY, decoding("Base64", Base64.getDecoder()::decode));
    family
        .define("encode", "The text's UTF-8.")
        .form("text VARCHAR", Type.VARBINARY, Kernel.ofValue(in -> in.bytes(0)));
    family
        .define("decode", "The text that UTF-8 bytes spell.")
        .form("bytes VARBINARY", Type.VARCHAR, Kernel.ofValue(EncodingFunctions::decode));
    family
        .define("uuid gen_random_uuid", "A random UUID.")
        .with(NONDETERMINISTIC)
        .form("", Type.VARCHAR, Kernel.ofValue(in -> UUID.randomUUID().toString()));
    return family;
  }

  private static ScalarDefinition ofBytes(
      FunctionFamily family, String names, String description, Type result, Kernel kernel) {
    return family
        .define(names, description)
        .form("text VARCHAR", result, kernel)
        .form("bytes VARBINARY", result, kernel);
  }

  private static Kernel hash(String algorithm) {
    return Kernel.ofValue(
        in -> {
          try {
            return HexFormat.of()
                .formatHex(MessageDigest.getInstance(algorithm).digest(in.bytes(0)));
          } catch (NoSuchAlgorithmException missing) {
            throw SqlState.NOT_SUPPORTED.error("This Java runtime lacks " + algorithm, missing);
          }
        });
  }

  private static long crc(KernelArguments in) {
    CRC32 crc = new CRC32();
    crc.update(in.bytes(0));
    return crc.getValue();
  }

  private static Kernel decoding(String encoding, Function<String, byte[]> decoder) {
    return Kernel.ofValue(
        in -> {
          try {
            return decoder.apply(in.text(0));
          } catch (IllegalArgumentException invalid) {
            throw in.error(SqlState.BAD_ARGUMENT, "fails: the text is not " + encoding);
          }
        });
  }

  private static String decode(KernelArguments in) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(in.bytes(0))).toString();
    } catch (CharacterCodingException invalid) {
      throw in.error(SqlState.BAD_ARGUMENT, "fails: the bytes are not UTF-8");
    }
  }
}
