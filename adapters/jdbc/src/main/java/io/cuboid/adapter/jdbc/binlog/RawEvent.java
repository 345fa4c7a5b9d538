package io.cuboid.adapter.jdbc.binlog;

import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32;

/** An event's bytes: its header, its body and maybe a checksum. */
record RawEvent(byte[] bytes) {
  static final int HEADER_BYTES = 19;
  static final int CHECKSUM_BYTES = 4;
  private static final int IGNORABLE = 0x80;

  static RawEvent read(ByteArrayInputStream in) throws IOException {
    RawEvent header = new RawEvent(in.read(HEADER_BYTES));
    byte[] whole = Arrays.copyOf(header.bytes, header.buffer().getInt(9));
    in.fill(whole, HEADER_BYTES, whole.length - HEADER_BYTES);
    return new RawEvent(whole);
  }

  /** The event's time, in seconds since 1970. */
  long time() {
    return Integer.toUnsignedLong(buffer().getInt(0));
  }

  EventType type() {
    return Objects.requireNonNullElse(EventType.byEventNumber(bytes[4] & 0xFF), EventType.UNKNOWN);
  }

  /** Where the next event starts, or 0 if the server made this one up for its reader. */
  long end() {
    return Integer.toUnsignedLong(buffer().getInt(13));
  }

  boolean isIgnorable() {
    return (buffer().getShort(17) & IGNORABLE) != 0;
  }

  boolean endsInChecksum() {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, bytes.length - CHECKSUM_BYTES);
    return (int) checksum.getValue() == buffer().getInt(bytes.length - CHECKSUM_BYTES);
  }

  ByteBuffer body(boolean withoutChecksum) {
    int length = bytes.length - HEADER_BYTES - (withoutChecksum ? CHECKSUM_BYTES : 0);
    return buffer().slice(HEADER_BYTES, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The next bytes of a body. */
  static byte[] take(ByteBuffer body, int length) {
    byte[] taken = new byte[length];
    body.get(taken);
    return taken;
  }

  /** An integer in the protocol's packed form. */
  static int packed(ByteBuffer body) {
    int first = body.get() & 0xFF;
    return switch (first) {
      case 252 -> body.getShort() & 0xFFFF;
      case 253 -> (body.getShort() & 0xFFFF) | (body.get() & 0xFF) << 16;
      case 254 -> Math.toIntExact(body.getLong());
      default -> first;
    };
  }

  /** The table's number and the flags with which a table map and a rows event start. */
  static long tableId(ByteBuffer body) {
    return body.getLong() & 0xFFFF_FFFF_FFFFL;
  }

  private ByteBuffer buffer() {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
