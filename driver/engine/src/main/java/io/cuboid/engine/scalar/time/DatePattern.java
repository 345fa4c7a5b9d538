package io.cuboid.engine.scalar.time;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A sequence of fields and fixed text, by which dates and times are formatted and parsed. */
public record DatePattern(List<Piece> pieces) {
  public static final List<String> MONTHS =
      List.of(
          "January",
          "February",
          "March",
          "April",
          "May",
          "June",
          "July",
          "August",
          "September",
          "October",
          "November",
          "December");
  public static final List<String> DAYS =
      List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");

  /** One element of a pattern. */
  sealed interface Piece {
    String write(LocalDateTime moment);
  }

  /** Text that stands for itself. */
  record Fixed(String text) implements Piece {
    @Override
    public String write(LocalDateTime moment) {
      return text;
    }
  }

  /**
   * A field as a number, filled on the left to a width with {@code padding}, which may be empty.
   */
  record Digits(TemporalField field, int width, String padding) implements Piece {
    Digits(TemporalField field, int width) {
      this(field, width, "0");
    }

    @Override
    public String write(LocalDateTime moment) {
      long value = moment.getLong(field);
      String digits = Long.toString(isShortYear() ? Math.abs(value) % 100 : Math.abs(value));
      return (value < 0 ? "-" : "") + padding.repeat(Math.max(0, width - digits.length())) + digits;
    }

    boolean isShortYear() {
      return width == 2 && (field == ChronoField.YEAR || field == IsoFields.WEEK_BASED_YEAR);
    }
  }

  /** The first digits of the fraction of a second. */
  record Fraction(int width) implements Piece {
    @Override
    public String write(LocalDateTime moment) {
      return new Digits(ChronoField.NANO_OF_SECOND, 9).write(moment).substring(0, width);
    }
  }

  /**
   * A field as one of its names, the first for its lowest value, filled on the right to a width.
   */
  record Word(ChronoField field, List<String> names, int width) implements Piece {
    static final Word MONTH = new Word(ChronoField.MONTH_OF_YEAR, MONTHS, 0);
    static final Word DAY = new Word(ChronoField.DAY_OF_WEEK, DAYS, 0);
    static final Word HALF_DAY = new Word(ChronoField.AMPM_OF_DAY, List.of("AM", "PM"), 0);

    @Override
    public String write(LocalDateTime moment) {
      String name = names.get((int) (moment.getLong(field) - field.range().getMinimum()));
      return name + " ".repeat(Math.max(0, width - name.length()));
    }

    Word respelt(UnaryOperator<String> change) {
      return new Word(field, names.stream().map(change).toList(), width);
    }

    Word abbreviated() {
      return respelt(name -> name.substring(0, 3));
    }

    /** The day of the week as a digit, counted from Sunday. */
    static Word dayFromSunday(int sunday) {
      List<String> digits =
          IntStream.rangeClosed(1, 7).mapToObj(day -> Integer.toString(day % 7 + sunday)).toList();
      return new Word(ChronoField.DAY_OF_WEEK, digits, 0);
    }
  }

  public String write(LocalDateTime moment) {
    StringBuilder text = new StringBuilder();
    for (Piece piece : pieces) {
      text.append(piece.write(moment));
    }
    return text.toString();
  }

  /**
   * The date and time that a text spells, if it does.
   *
   * @param dateOnly whether a time that the pattern does not cover may follow
   */
  public Optional<LocalDateTime> read(String text, boolean dateOnly) {
    try {
      return Optional.of(new DatePatternParser(text).read(pieces, dateOnly));
    } catch (DateTimeException mismatch) {
      return Optional.empty();
    }
  }
}
