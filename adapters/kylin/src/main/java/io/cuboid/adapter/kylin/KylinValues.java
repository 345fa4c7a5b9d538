package io.cuboid.adapter.kylin;

import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** Reads the values of a reply, which Kylin sends as text whatever their type. */
final class KylinValues {
  private KylinValues() {}

  /** The value as {@link io.cuboid.spi.type.Values} describes it. Never rounds an exact number. */
  static Object parse(String text, Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> truth(text);
      case TINYINT -> (long) new BigDecimal(text).byteValueExact();
      case SMALLINT -> (long) new BigDecimal(text).shortValueExact();
      case INTEGER -> (long) new BigDecimal(text).intValueExact();
      case BIGINT -> new BigDecimal(text).longValueExact();
      case DECIMAL -> decimal(text, type);
      case DOUBLE -> Double.parseDouble(text);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
      default -> text;
    };
  }

  private static boolean truth(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("Neither true nor false");
    }
    return Boolean.parseBoolean(text);
  }

  private static BigDecimal decimal(String text, Type type) {
    BigDecimal number = new BigDecimal(text).setScale(type.scale());
    if (number.precision() > type.precision()) {
      throw new ArithmeticException("Too many digits");
    }
    return number;
  }
}
