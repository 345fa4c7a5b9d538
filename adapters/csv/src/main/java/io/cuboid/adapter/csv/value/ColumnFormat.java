package io.cuboid.adapter.csv.value;

import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one column of one file is written, and the type that it would have on its own. */
public final class ColumnFormat {
  private final Type type;
  private final @Nullable DigitCounts digits;
  private final DecimalMark mark;
  private final DateOrder order;
  private final boolean patterned;
  private final ValueFormatOptions valueOptions;

  private ColumnFormat(
      Type type,
      @Nullable DigitCounts digits,
      DecimalMark mark,
      DateOrder order,
      boolean patterned,
      ValueFormatOptions valueOptions) {
    this.type = type;
    this.digits = digits;
    this.mark = mark;
    this.order = order;
    this.patterned = patterned;
    this.valueOptions = valueOptions;
  }

  static ColumnFormat of(Type type, ValueFormatOptions valueOptions) {
    return ofDates(type, DateOrder.DAY_FIRST, false, valueOptions);
  }

  static ColumnFormat ofDates(
      Type type, DateOrder order, boolean patterned, ValueFormatOptions valueOptions) {
    return new ColumnFormat(type, null, DecimalMark.POINT, order, patterned, valueOptions);
  }

  static ColumnFormat ofNumbers(
      DigitCounts digits, DecimalMark mark, ValueFormatOptions valueOptions) {
    return new ColumnFormat(digits.type(), digits, mark, DateOrder.DAY_FIRST, false, valueOptions);
  }

  /** The type that holds the values of one column in several files. */
  public static Type commonType(List<ColumnFormat> formats) {
    DigitCounts all = new DigitCounts();
    boolean numeric = false;
    Type other = Type.NULL;
    for (ColumnFormat format : formats) {
      if (format.digits == null) {
        other = Coercion.commonType(other, format.type).orElse(Type.VARCHAR);
      } else {
        all.add(format.digits);
        numeric = true;
      }
    }
    if (other.equals(Type.NULL)) {
      return all.type();
    }
    return numeric ? Type.VARCHAR : other;
  }

  public Type type() {
    return type;
  }

  /** The decimal mark, if the column has numbers with a fraction. */
  public Optional<String> decimalMark() {
    return digits != null && digits.hasFraction()
        ? Optional.of(String.valueOf(mark.symbol))
        : Optional.empty();
  }

  /** A converter to the builder's type, for one thread. */
  public CellConverter converter(VectorBuilder target) {
    Type wanted = target.type();
    if (wanted.equals(Type.VARCHAR)) {
      return new TextConverter(target);
    }
    CellConverter typed =
        wanted.isNumeric()
            ? new NumberConverter(target, mark)
            : wanted.equals(Type.BOOLEAN) ? booleans(target) : dates(target);
    return (text, start, end) -> {
      int from = CellText.trimStart(text, start, end);
      int to = CellText.trimEnd(text, from, end);
      if (CellText.isMissing(text, from, to)) {
        target.appendNull();
        return true;
      }
      return typed.append(text, from, to);
    };
  }

  private static CellConverter booleans(VectorBuilder target) {
    String[] yes = {"true", "t", "yes", "y", "1"};
    String[] no = {"false", "f", "no", "n", "0"};
    return (text, from, to) -> {
      boolean value = CellText.isAny(text, from, to, yes);
      target.appendLong(value ? 1 : 0);
      return value || CellText.isAny(text, from, to, no);
    };
  }

  private CellConverter dates(VectorBuilder target) {
    DateScanner scanner = new DateScanner(valueOptions);
    boolean time = target.type().equals(Type.TIME);
    long unit = target.type().equals(Type.DATE) ? Values.MICROS_PER_DAY : 1;
    return (text, from, to) -> {
      boolean valid =
          time
              ? scanner.scanTime(text, from, to)
              : patterned
                  ? scanner.scanPattern(text, from, to)
                  : scanner.scanDate(text, from, to, order);
      long value = scanner.micros / unit;
      target.appendLong(value);
      return valid && value * unit == scanner.micros;
    };
  }
}
