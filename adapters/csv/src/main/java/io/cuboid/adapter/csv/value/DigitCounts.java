package io.cuboid.adapter.csv.value;

import io.cuboid.spi.type.Type;
import java.util.List;

/** The most digits among some numbers, and so the type that holds them all. */
final class DigitCounts {
  /**
   * More decimal places than this, in numbers that a double holds, mean that they were printed from
   * floating point.
   */
  private static final int MAX_TYPED_SCALE = 12;

  private static final int DOUBLE_DIGITS = 17;

  private int whole;
  private int scale;
  private int significant;
  private boolean floating;
  private boolean beyondLong;

  void add(NumberScanner number) {
    whole = Math.max(whole, number.wholeDigits);
    scale = Math.max(scale, number.scale);
    significant = Math.max(significant, number.significantDigits);
    floating |= number.floating;
    beyondLong |= !number.fitsLong();
  }

  void addPlainInteger(int length) {
    whole = Math.max(whole, length);
    significant = Math.max(significant, length);
  }

  void add(DigitCounts other) {
    whole = Math.max(whole, other.whole);
    scale = Math.max(scale, other.scale);
    significant = Math.max(significant, other.significant);
    floating |= other.floating;
    beyondLong |= other.beyondLong;
  }

  List<?> findings() {
    return List.of(whole, scale, significant, floating, beyondLong);
  }

  boolean hasFraction() {
    return scale > 0;
  }

  /** VARCHAR where no numeric type would keep the values, or none of them had a digit. */
  Type type() {
    int precision = whole + scale;
    if (precision == 0) {
      return Type.VARCHAR;
    }
    if (floating || (scale > MAX_TYPED_SCALE && significant <= DOUBLE_DIGITS)) {
      return Type.DOUBLE;
    }
    if (scale == 0 && !beyondLong) {
      return Type.BIGINT;
    }
    if (precision > Type.MAX_DIGITS) {
      return Type.VARCHAR;
    }
    // The most digits that its layout holds, so that the type stays the same as the file grows.
    return Type.decimal(
        precision <= Type.MAX_LONG_DIGITS ? Type.MAX_LONG_DIGITS : Type.MAX_DIGITS, scale);
  }
}
