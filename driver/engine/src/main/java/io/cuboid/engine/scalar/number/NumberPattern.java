package io.cuboid.engine.scalar.number;

import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's pattern for a number, such as {@code FM9,990.00}.
 *
 * @param compact whether FM asks to drop the padding and the final zeros that a 9 stands for
 */
public record NumberPattern(
    boolean compact, String whole, String point, String fraction, String suffix) {
  private static final Pattern SYNTAX =
      Pattern.compile("(FM)?([09][09,]{0,99})(\\.?)([09]{0,99})(%?)");

  public static NumberPattern parse(String pattern) {
    Matcher parts =
        SYNTAX.matcher(pattern.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.'));
    if (!parts.matches()) {
      throw SqlState.NOT_SUPPORTED.error(
          "The number pattern '" + pattern + "' is not supported; write one such as FM9,990.00");
    }
    return new NumberPattern(
        parts.group(1) != null, parts.group(2), parts.group(3), parts.group(4), parts.group(5));
  }

  /** A call's first argument, which is a finite number of any type. */
  public static BigDecimal argument(KernelArguments in) {
    Type type = in.operand(0).type();
    if (type.isExact()) {
      return in.decimal(0);
    }
    if (!Double.isFinite(in.asDouble(0))) {
      throw in.error(SqlState.BAD_ARGUMENT, "needs a finite number");
    }
    return new BigDecimal(Values.toText(in.asDouble(0), type));
  }

  public String write(BigDecimal number) {
    BigDecimal rounded = number.setScale(fraction.length(), RoundingMode.HALF_UP);
    String[] halves = (rounded.abs().toPlainString() + ".").split("\\.", -1);
    String digits = (halves[0].equals("0") && !fraction.isEmpty()) ? "" : halves[0];
    String sign = rounded.signum() < 0 ? "-" : compact ? "" : " ";
    if (digits.length() > whole.replace(",", "").length()) {
      return sign + (whole + point + fraction).replaceAll("[09]", "#") + suffix;
    }
    String decimals = halves[1];
    while (compact && decimals.endsWith("0") && decimals.length() > fraction.lastIndexOf('0') + 1) {
      decimals = decimals.substring(0, decimals.length() - 1);
    }
    String shown = grouped((digits.isEmpty() && decimals.isEmpty()) ? "0" : digits);
    String padding = compact ? "" : " ".repeat(whole.length() - shown.length());
    return padding + sign + shown + point + decimals + suffix;
  }

  /** Fills the places from the right, until the digits and the places from the first 0 run out. */
  private String grouped(String digits) {
    int firstZero = whole.contains("0") ? whole.indexOf('0') : whole.length();
    StringBuilder text = new StringBuilder();
    int left = digits.length();
    for (int place = whole.length() - 1; left > 0 || place >= firstZero; place--) {
      if (whole.charAt(place) == ',') {
        text.append(',');
      } else {
        text.append(left > 0 ? digits.charAt(--left) : '0');
      }
    }
    return text.reverse().toString();
  }
}
