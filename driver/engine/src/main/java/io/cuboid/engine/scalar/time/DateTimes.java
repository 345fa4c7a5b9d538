package io.cuboid.engine.scalar.time;

import static io.cuboid.spi.type.Values.MICROS_PER_DAY;

import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** Reads a DATE, a TIME and a TIMESTAMP alike. Overflow is an {@link ArithmeticException}. */
public final class DateTimes {
  /** How far a date may be from 1970, in days, for all of it to fit in a TIMESTAMP. */
  static final long MAX_DAY = Long.MAX_VALUE / MICROS_PER_DAY - 1;

  private DateTimes() {}

  /** An argument as microseconds since 1970. A TIME lies on the first day of that year. */
  public static long micros(KernelArguments in, int index) {
    long value = in.asLong(index);
    return isDate(in, index) ? Math.multiplyExact(value, MICROS_PER_DAY) : value;
  }

  /** An argument's date, as days since 1970. */
  public static long day(KernelArguments in, int index) {
    return isDate(in, index) ? in.asLong(index) : day(in.asLong(index));
  }

  public static LocalDate date(KernelArguments in, int index) {
    return LocalDate.ofEpochDay(day(in, index));
  }

  public static LocalDateTime dateTime(KernelArguments in, int index) {
    return dateTime(micros(in, index));
  }

  static long day(long micros) {
    return Math.floorDiv(micros, MICROS_PER_DAY);
  }

  static LocalDate date(long micros) {
    return LocalDate.ofEpochDay(day(micros));
  }

  public static LocalDateTime dateTime(long micros) {
    return (LocalDateTime) Values.fromLong(micros, Type.TIMESTAMP);
  }

  /** A date as days since 1970, if it is within range. */
  public static long dayOf(LocalDate date) {
    return plusDays(date.toEpochDay(), 0);
  }

  public static long midnight(LocalDate date) {
    return dayOf(date) * MICROS_PER_DAY;
  }

  public static long plusDays(long day, long days) {
    long sum = Math.addExact(day, days);
    if (Math.absExact(sum) > MAX_DAY) {
      throw new ArithmeticException("overflow");
    }
    return sum;
  }

  private static boolean isDate(KernelArguments in, int index) {
    return in.operand(index).type().kind() == Type.Kind.DATE;
  }
}
