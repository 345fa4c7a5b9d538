package io.cuboid.server.postgres.type;

import io.cuboid.server.postgres.wire.FrontendMessage;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values in PostgreSQL's binary form: big-endian, with time counted from the year 2000. */
final class BinaryFormat {
  private static final LocalDateTime EPOCH = LocalDate.of(2000, 1, 1).atStartOfDay();
  private static final long EPOCH_DAY = EPOCH.toLocalDate().toEpochDay();

  /** A numeric is a sign, and groups of four digits of which the first has a given weight. */
  private static final int GROUP_DIGITS = 4;

  private static final BigInteger GROUP = BigInteger.valueOf(10_000);
  private static final int NEGATIVE = 0x4000;
  private static final int MOST_GROUPS = 250;

  private BinaryFormat() {}

  /** A value that is neither text nor bytes, which are sent as they are. */
  static byte[] write(Object value, PgType type) {
    if (type == PgType.NUMERIC) {
      return numeric(value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value);
    }
    ByteBuffer bytes = ByteBuffer.allocate(type.length());
    return (switch (type) {
          case BOOL -> bytes.put((byte) ((Boolean) value ? 1 : 0));
          case INT2 -> bytes.putShort(((Long) value).shortValue());
          case INT4 -> bytes.putInt(((Long) value).intValue());
          case INT8 -> bytes.putLong((Long) value);
          case FLOAT4 -> bytes.putFloat(((Double) value).floatValue());
          case FLOAT8 -> bytes.putDouble(((Number) value).doubleValue());
          case DATE -> bytes.putInt(Math.toIntExact(((LocalDate) value).toEpochDay() - EPOCH_DAY));
          case TIME -> bytes.putLong(Values.toLong(value, Type.TIME));
          case TIMESTAMP -> bytes.putLong(ChronoUnit.MICROS.between(EPOCH, (LocalDateTime) value));
          default -> throw new IllegalArgumentException(type + " is no type of a column");
        })
        .array();
  }

  private static byte[] numeric(BigDecimal value) {
    int fractionGroups = (value.scale() + GROUP_DIGITS - 1) / GROUP_DIGITS;
    BigInteger rest = value.abs().movePointRight(fractionGroups * GROUP_DIGITS).toBigInteger();
    Deque<Short> groups = new ArrayDeque<>();
    int weight = rest.signum() == 0 ? 0 : -fractionGroups - 1;
    for (; rest.signum() > 0; weight++) {
      BigInteger[] split = rest.divideAndRemainder(GROUP);
      if (!groups.isEmpty() || split[1].signum() > 0) {
        groups.push(split[1].shortValue());
      }
      rest = split[0];
    }
    ByteBuffer bytes = ByteBuffer.allocate((4 + groups.size()) * Short.BYTES);
    bytes.putShort((short) groups.size()).putShort((short) weight);
    bytes.putShort((short) (value.signum() < 0 ? NEGATIVE : 0)).putShort((short) value.scale());
    groups.forEach(bytes::putShort);
    return bytes.array();
  }

  /**
   * Returns and throws what {@link TextFormat#read} does, and a buffer underflow on too few bytes.
   */
  static Object read(byte[] value, PgType type) {
    ByteBuffer bytes = ByteBuffer.wrap(value);
    Object read =
        switch (type) {
          case NAME, TEXT, BPCHAR, VARCHAR -> FrontendMessage.utf8(take(bytes, value.length));
          case BYTEA -> take(bytes, value.length);
          case BOOL -> bytes.get() != 0;
          case INT2 -> (long) bytes.getShort();
          case INT4 -> (long) bytes.getInt();
          case OID -> Integer.toUnsignedLong(bytes.getInt());
          case INT8 -> bytes.getLong();
          case FLOAT4 -> (double) bytes.getFloat();
          case FLOAT8 -> bytes.getDouble();
          case NUMERIC -> numeric(bytes);
          case DATE -> LocalDate.ofEpochDay(EPOCH_DAY + bytes.getInt());
          case TIME -> LocalTime.ofNanoOfDay(Math.multiplyExact(bytes.getLong(), 1000));
          case TIMESTAMP -> moment(bytes);
          case TIMESTAMPTZ -> moment(bytes).atOffset(ZoneOffset.UTC);
          case UUID -> new UUID(bytes.getLong(), bytes.getLong()).toString();
        };
    if (bytes.hasRemaining()) {
      throw new IllegalArgumentException();
    }
    return read;
  }

  /** An array of at most one dimension, as the text that stands for it. */
  static String readArray(byte[] value, PgType type) {
    ByteBuffer bytes = ByteBuffer.wrap(value);
    int dimensions = bytes.getInt();
    // Whether there are NULLs, and the type once more.
    bytes.getLong();
    int count = dimensions == 0 ? 0 : bytes.getInt();
    if (dimensions != 0 && (dimensions != 1 || bytes.getInt() != 1)) {
      throw new IllegalArgumentException();
    }
    List<@Nullable String> elements = new ArrayList<>();
    while (elements.size() < count) {
      int length = bytes.getInt();
      elements.add(
          length == -1 ? null : TextFormat.write(read(take(bytes, length), type), type.type()));
    }
    return ArrayText.write(elements);
  }

  private static byte[] take(ByteBuffer bytes, int count) {
    if (count < 0 || count > bytes.remaining()) {
      throw new IllegalArgumentException();
    }
    byte[] taken = new byte[count];
    bytes.get(taken);
    return taken;
  }

  private static LocalDateTime moment(ByteBuffer bytes) {
    return EPOCH.plus(bytes.getLong(), ChronoUnit.MICROS);
  }

  private static BigDecimal numeric(ByteBuffer bytes) {
    int groups = bytes.getChar();
    int weight = bytes.getShort();
    int sign = bytes.getChar();
    int scale = bytes.getChar();
    if ((sign != 0 && sign != NEGATIVE) || Math.max(groups, Math.abs(weight)) > MOST_GROUPS) {
      throw new IllegalArgumentException();
    }
    BigInteger digits = BigInteger.ZERO;
    for (int group = 0; group < groups; group++) {
      digits = digits.multiply(GROUP).add(BigInteger.valueOf(bytes.getChar()));
    }
    return new BigDecimal(
            sign == 0 ? digits : digits.negate(), (groups - 1 - weight) * GROUP_DIGITS)
        .setScale(Math.min(scale, MOST_GROUPS * GROUP_DIGITS), RoundingMode.HALF_UP);
  }
}
