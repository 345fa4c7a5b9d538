package io.cuboid.engine.scalar.cast;

import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.engine.scalar.number.ExactNumbers;
import io.cuboid.engine.scalar.time.IsoDateParser;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Conversions from text. Spaces around a value are ignored. */
final class TextCasts {
  /** Reading a number takes time in the square of its length, so a longer one is refused. */
  private static final int MAX_NUMBER_LENGTH = 2_000;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,9})?");
  private static final Pattern DIGIT_SEPARATOR = Pattern.compile("(?<=\\d)_(?=\\d)");

  private TextCasts() {}

  static @Nullable Conversion to(Type type, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> TextCasts::toBoolean;
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> TextCasts::toNumber;
      case DATE, TIME, TIMESTAMP -> (in, out, row) -> toMoment(in, out, row, zone);
      case VARBINARY -> TextCasts::toBytes;
      case NULL, VARCHAR -> null;
    };
  }

  private static boolean toBoolean(KernelOperand in, KernelOutput out, int row) {
    return switch (in.text(row).strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> Casts.set(out, row, 1);
      case "false", "f", "no", "n", "off", "0" -> Casts.set(out, row, 0);
      default -> false;
    };
  }

  private static boolean toMoment(KernelOperand in, KernelOutput out, int row, ZoneId zone) {
    long value = IsoDateParser.parse(in.data(), in.start(row), in.end(row), out.type(), zone);
    return value != IsoDateParser.INVALID && Casts.set(out, row, value);
  }

  /** Reads a plain number of up to 18 digits straight from its bytes. */
  private static boolean toNumber(KernelOperand in, KernelOutput out, int row) {
    byte[] data = in.data();
    int at = in.start(row);
    int end = in.end(row);
    boolean negative = at < end && data[at] == '-';
    long unscaled = 0;
    int digits = 0;
    int wholeDigits = -1;
    for (at += negative ? 1 : 0; at < end && digits < Type.MAX_LONG_DIGITS; at++) {
      if (data[at] >= '0' && data[at] <= '9') {
        unscaled = unscaled * 10 + (data[at] - '0');
        digits++;
      } else if (data[at] == '.' && wholeDigits < 0) {
        wholeDigits = digits;
      } else {
        break;
      }
    }
    if (at < end || digits == 0) {
      return toUnusualNumber(in.text(row).strip(), out, row);
    }
    int scale = wholeDigits < 0 ? 0 : digits - wholeDigits;
    if (out.type().isFloating()) {
      double magnitude = ExactNumbers.toDouble(unscaled, scale);
      return NumberCasts.storeFloating(negative ? -magnitude : magnitude, out, row);
    }
    return ExactNumbers.store(negative ? -unscaled : unscaled, scale, out, row);
  }

  private static boolean toUnusualNumber(String spelt, KernelOutput out, int row) {
    String text = DIGIT_SEPARATOR.matcher(spelt).replaceAll("");
    boolean floating = out.type().isFloating();
    if (text.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(text).matches()) {
      if (!floating) {
        return ExactNumbers.store(new BigDecimal(text), out, row);
      }
      double value = Double.parseDouble(text);
      return Double.isFinite(value) && NumberCasts.storeFloating(value, out, row);
    }
    Double special =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
          case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
          case "nan", "+nan", "-nan" -> Double.NaN;
          default -> null;
        };
    return floating && special != null && NumberCasts.storeFloating(special, out, row);
  }

  /** The text's own bytes, in which {@code \xFF} stands for one, as a cast to text spells it. */
  private static boolean toBytes(KernelOperand in, KernelOutput out, int row) {
    byte[] data = in.data();
    int end = in.end(row);
    byte[] bytes = new byte[end - in.start(row)];
    int length = 0;
    int at = in.start(row);
    while (at < end) {
      if (data[at] != '\\') {
        bytes[length++] = data[at++];
      } else if (at + 3 < end
          && data[at + 1] == 'x'
          && HexFormat.isHexDigit(data[at + 2])
          && HexFormat.isHexDigit(data[at + 3])) {
        int high = HexFormat.fromHexDigit(data[at + 2]);
        bytes[length++] = (byte) (high * 16 + HexFormat.fromHexDigit(data[at + 3]));
        at += 4;
      } else {
        return false;
      }
    }
    out.append(row, bytes, 0, length);
    return true;
  }
}
