package io.cuboid.jdbc.wire;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Base64;

/**
 * Single values in JSON. As in Avatica, a date is its days since 1970, a time or a timestamp is its
 * milliseconds, and bytes are Base64. Microseconds are a fraction, which Avatica's client drops.
 */
final class JsonValues {
  private static final int MICRO_DIGITS = 3;

  private JsonValues() {}

  /** From the object that {@link Values} describes. */
  static Object write(Object value, Type type) {
    return switch (type.kind()) {
      case REAL -> ((Double) value).floatValue();
      case DATE -> Values.toLong(value, type);
      case TIME, TIMESTAMP -> millis(Values.toLong(value, type));
      case VARBINARY -> Base64.getEncoder().encodeToString((byte[]) value);
      default -> value;
    };
  }

  static Object read(String text, Type type) {
    return switch (type.kind()) {
      case NULL, VARCHAR -> text;
      case BOOLEAN -> truth(text);
      case TINYINT, SMALLINT, INTEGER, BIGINT -> Long.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case REAL -> (double) Float.parseFloat(text);
      case DOUBLE -> Double.valueOf(text);
      case DATE -> LocalDate.ofEpochDay(Long.parseLong(text));
      case TIME, TIMESTAMP ->
          Values.fromLong(
              new BigDecimal(text).scaleByPowerOfTen(MICRO_DIGITS).longValueExact(), type);
      case VARBINARY -> Base64.getDecoder().decode(text);
    };
  }

  private static Object millis(long micros) {
    return micros % 1000 == 0 ? (Object) (micros / 1000) : BigDecimal.valueOf(micros, MICRO_DIGITS);
  }

  private static boolean truth(String text) {
    return switch (text) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException(text);
    };
  }
}
