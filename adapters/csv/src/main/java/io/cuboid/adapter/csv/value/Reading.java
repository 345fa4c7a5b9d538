package io.cuboid.adapter.csv.value;

import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one column of one file is written, and the type that it would have on its own. */
public final class Reading {
  private final Type type;
  private final @Nullable Digits digits;
  private final DecimalMark mark;
  private final DateOrder order;
  private final boolean patterned;
  private final Notation notation;

  private Reading(
      Type type,
      @Nullable Digits digits,
      DecimalMark mark,
      DateOrder order,
      boolean patterned,
      Notation notation) {
    this.type = type;
    this.digits = digits;
    this.mark = mark;
    this.order = order;
    this.patterned = patterned;
    this.notation = notation;
  }

  static Reading of(Type type, Notation notation) {
    return ofDates(type, DateOrder.DAY_FIRST, false, notation);
  }

  static Reading ofDates(Type type, DateOrder order, boolean patterned, Notation notation) {
    return new Reading(type, null, DecimalMark.POINT, order, patterned, notation);
  }

  static Reading ofNumbers(Digits digits, DecimalMark mark, Notation notation) {
    return new Reading(digits.type(), digits, mark, DateOrder.DAY_FIRST, false, notation);
  }

  /** The type that holds the values of one column in several files. */
  public static Type commonType(List<Reading> readings) {
    Digits all = new Digits();
    boolean numeric = false;
    Type other = Type.NULL;
    for (Reading reading : readings) {
      if (reading.digits == null) {
        other = Coercion.commonType(other, reading.type).orElse(Type.VARCHAR);
      } else {
        all.add(reading.digits);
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
  public Converter converter(VectorBuilder target) {
    Type wanted = target.type();
    if (wanted.equals(Type.VARCHAR)) {
      return new TextConverter(target);
    }
    Converter typed =
        wanted.isNumeric()
            ? new NumberConverter(target, mark)
            : wanted.equals(Type.BOOLEAN) ? booleans(target) : dates(target);
    return (text, start, end) -> {
      int from = Cells.trimStart(text, start, end);
      int to = Cells.trimEnd(text, from, end);
      if (Cells.isMissing(text, from, to)) {
        target.appendNull();
        return true;
      }
      return typed.append(text, from, to);
    };
  }

  private static Converter booleans(VectorBuilder target) {
    String[] yes = {"true", "t", "yes", "y", "1"};
    String[] no = {"false", "f", "no", "n", "0"};
    return (text, from, to) -> {
      boolean value = Cells.isAny(text, from, to, yes);
      target.appendLong(value ? 1 : 0);
      return value || Cells.isAny(text, from, to, no);
    };
  }

  private Converter dates(VectorBuilder target) {
    DateScanner scanner = new DateScanner(notation);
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
