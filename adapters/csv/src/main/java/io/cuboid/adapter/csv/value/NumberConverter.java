package io.cuboid.adapter.csv.value;

import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;

/** Appends cells as numbers. An exact type refuses what it would have to round. */
final class NumberConverter implements CellConverter {
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(Type.MAX_LONG_DIGITS + 1).toArray();

  /** A double holds this many digits exactly, so one division rounds correctly. */
  private static final int EXACT_DOUBLE_DIGITS = 15;

  private final NumberScanner number = new NumberScanner();
  private final VectorBuilder target;
  private final DecimalMark mark;
  private final Type type;
  private final Layout layout;
  private final boolean whole;
  private final long max;
  private final long min;

  NumberConverter(VectorBuilder target, DecimalMark mark) {
    this.target = target;
    this.mark = mark;
    type = target.type();
    layout = type.layout();
    whole = type.isInteger();
    max =
        switch (type.kind()) {
          case TINYINT -> Byte.MAX_VALUE;
          case SMALLINT -> Short.MAX_VALUE;
          case INTEGER -> Integer.MAX_VALUE;
          case DECIMAL -> layout == Layout.LONG ? POWERS[type.precision()] - 1 : Long.MAX_VALUE;
          default -> Long.MAX_VALUE;
        };
    min = type.isInteger() ? -max - 1 : -max;
  }

  @Override
  public boolean append(char[] text, int from, int to) {
    long plain = whole ? CellText.plainInteger(text, from, to) : -1;
    if (plain >= 0) {
      return appendUnscaled(plain);
    }
    if (!number.scan(text, from, to, mark)) {
      return false;
    }
    if (layout == Layout.DOUBLE) {
      double value = type.kind() == Type.Kind.REAL ? Float.parseFloat(number.plain()) : asDouble();
      target.appendDouble(value);
      return Double.isFinite(value) || !number.hasDigits();
    }
    int padding = type.scale() - number.scale;
    boolean small =
        padding == 0
            ? number.fitsLong()
            : padding > 0 && number.significantDigits + padding <= Type.MAX_LONG_DIGITS;
    if (small && !number.floating) {
      return appendUnscaled(number.unscaled * POWERS[padding]);
    }
    return number.hasDigits() && appendDecimal(new BigDecimal(number.plain()));
  }

  private double asDouble() {
    boolean exact =
        !number.floating
            && number.significantDigits <= EXACT_DOUBLE_DIGITS
            && number.scale < POWERS.length;
    return exact
        ? (double) number.unscaled / (double) POWERS[number.scale]
        : Double.parseDouble(number.plain());
  }

  private boolean appendUnscaled(long unscaled) {
    if (layout == Layout.WIDE) {
      target.appendWide(unscaled >> 63, unscaled);
      return true;
    }
    target.appendLong(unscaled);
    return unscaled >= min && unscaled <= max;
  }

  private boolean appendDecimal(BigDecimal value) {
    if (value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale()) {
      return false;
    }
    BigDecimal scaled = value.setScale(type.scale());
    BigInteger unscaled = scaled.unscaledValue();
    if (layout == Layout.WIDE) {
      target.appendWide(unscaled);
      return scaled.precision() <= type.precision();
    }
    return unscaled.bitLength() < Long.SIZE && appendUnscaled(unscaled.longValue());
  }
}
