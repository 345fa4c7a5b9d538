package io.cuboid.wide.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes rows of values as bytes. Equal values give equal bytes, whatever their exact types, and
 * no row's bytes are a prefix of another's with as many values.
 */
final class ValueCodec {
  /** The tag of NULL. Tags 1 to 9 stand before a non-negative number of 0 to 8 bytes. */
  private static final int NULL = 0;

  private static final int NEGATIVE = 10;
  private static final int BYTES = 11;

  /** A byte that no encoded value starts with. */
  static final byte NO_VALUE = -1;

  private byte[] bytes = new byte[32];
  private int length;

  private ValueCodec() {}

  static byte[] encode(@Nullable Object... values) {
    ValueCodec codec = new ValueCodec();
    for (Object value : values) {
      codec.value(value);
    }
    return Arrays.copyOf(codec.bytes, codec.length);
  }

  /** The encoded key, or null if any of its columns is NULL, since such a key equals none. */
  static byte @Nullable [] key(@Nullable Object[] row, List<Integer> columns) {
    Object[] parts = new Object[columns.size()];
    for (int part = 0; part < parts.length; part++) {
      Object value = row[columns.get(part)];
      if (value == null) {
        return null;
      }
      parts[part] = value;
    }
    return encode(parts);
  }

  static void decode(byte[] encoded, List<Type> types, @Nullable Object[] into, int offset) {
    ByteBuffer in = ByteBuffer.wrap(encoded);
    for (int at = 0; at < types.size(); at++) {
      into[offset + at] = read(in, types.get(at));
    }
  }

  static byte[] concat(byte[] first, byte... second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  static boolean startsWith(byte[] bytes, byte[] start) {
    return bytes.length >= start.length
        && Arrays.equals(bytes, 0, start.length, start, 0, start.length);
  }

  private void value(@Nullable Object value) {
    if (value == null) {
      put(NULL);
    } else if (value instanceof Long whole) {
      number(whole);
    } else if (value instanceof String text) {
      bytes(text.getBytes(UTF_8));
    } else if (value instanceof byte[] binary) {
      bytes(binary);
    } else if (value instanceof BigDecimal decimal) {
      decimal(decimal.stripTrailingZeros());
    } else if (value instanceof Double floating) {
      number(Double.doubleToLongBits(floating));
    } else {
      Type type =
          value instanceof Boolean
              ? Type.BOOLEAN
              : value instanceof LocalDate
                  ? Type.DATE
                  : value instanceof LocalTime ? Type.TIME : Type.TIMESTAMP;
      number(Values.toLong(value, type));
    }
  }

  private void decimal(BigDecimal value) {
    if (value.scale() <= 0 && value.toBigInteger().bitLength() < Long.SIZE) {
      number(value.longValue());
    } else {
      bytes(concat(value.unscaledValue().toByteArray(), (byte) value.scale()));
    }
  }

  private void number(long value) {
    int width = (Long.SIZE - Long.numberOfLeadingZeros(value) + 7) / Byte.SIZE;
    put(value < 0 ? NEGATIVE : width + 1);
    for (int shift = (width - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      put((int) (value >>> shift));
    }
  }

  private void bytes(byte[] value) {
    put(BYTES);
    number(value.length);
    reserve(value.length);
    System.arraycopy(value, 0, bytes, length, value.length);
    length += value.length;
  }

  private void put(int value) {
    reserve(1);
    bytes[length++] = (byte) value;
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (length + more));
    }
  }

  private static @Nullable Object read(ByteBuffer in, Type type) {
    int tag = in.get();
    if (tag == NULL) {
      return null;
    }
    if (tag != BYTES) {
      long number = number(in, tag);
      return switch (type.kind()) {
        case DECIMAL -> BigDecimal.valueOf(number).setScale(type.scale());
        case REAL, DOUBLE -> Double.longBitsToDouble(number);
        default -> Values.fromLong(number, type);
      };
    }
    byte[] value = new byte[(int) number(in, in.get())];
    in.get(value);
    return switch (type.kind()) {
      case VARCHAR -> new String(value, UTF_8);
      case DECIMAL ->
          new BigDecimal(new BigInteger(value, 0, value.length - 1), value[value.length - 1])
              .setScale(type.scale());
      default -> value;
    };
  }

  private static long number(ByteBuffer in, int tag) {
    long number = 0;
    for (int left = Math.min(tag - 1, Long.BYTES); left > 0; left--) {
      number = number << Byte.SIZE | (in.get() & 0xFF);
    }
    return number;
  }
}
