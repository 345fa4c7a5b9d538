package io.cuboid.server.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A client's message, whose fields are read in order. */
public final class FrontendMessage {
  private final char type;
  private final ByteBuffer body;

  private FrontendMessage(char type, byte[] body) {
    this.type = type;
    this.body = ByteBuffer.wrap(body);
  }

  /** Reads what follows the type, and not a byte more. Memory is taken as the bytes arrive. */
  public static FrontendMessage read(int type, InputStream in, int maxBytes) throws IOException {
    int length = ByteBuffer.wrap(exactly(in, Integer.BYTES)).getInt();
    if (length < Integer.BYTES || length > maxBytes) {
      throw malformed("Its length is " + length + ", and the limit is " + maxBytes + " bytes");
    }
    return new FrontendMessage((char) type, exactly(in, length - Integer.BYTES));
  }

  private static byte[] exactly(InputStream in, int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    return bytes;
  }

  /** The error that ends a connection whose messages cannot be trusted to line up. */
  public static CuboidException malformed(String cause) {
    return SqlState.PROTOCOL_VIOLATION.error("A malformed message. " + cause);
  }

  public static String utf8(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw SqlState.BAD_DATA.error("The client sent text that is not UTF-8", e);
    }
  }

  public char type() {
    return type;
  }

  public int size() {
    return body.capacity();
  }

  public char letter() {
    return (char) Byte.toUnsignedInt(holding(1).get());
  }

  /** An unsigned number of 16 bits. */
  public int int16() {
    return holding(Short.BYTES).getChar();
  }

  public int int32() {
    return holding(Integer.BYTES).getInt();
  }

  public byte[] bytes(int count) {
    holding(count);
    byte[] bytes = new byte[count];
    body.get(bytes);
    return bytes;
  }

  public byte[] rest() {
    return bytes(body.remaining());
  }

  /** Text that ends in a zero byte. */
  public String text() {
    int length = 0;
    while (holding(length + 1).get(body.position() + length) != 0) {
      length++;
    }
    byte[] text = bytes(length);
    body.get();
    return utf8(text);
  }

  /** A count of 16 bits, followed by that many members. */
  public <T> List<T> list(Supplier<T> member) {
    return Stream.generate(member).limit(int16()).toList();
  }

  public void expectEnd() {
    if (body.hasRemaining()) {
      throw malformed("It goes on after its last field");
    }
  }

  private ByteBuffer holding(int bytes) {
    if (bytes < 0 || bytes > body.remaining()) {
      throw malformed("A field runs past its end");
    }
    return body;
  }
}
