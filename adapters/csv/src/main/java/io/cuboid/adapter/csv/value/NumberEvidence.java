package io.cuboid.adapter.csv.value;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The decimal marks under which all of a column's cells so far are numbers. */
final class NumberEvidence {
  private static final int GROUP_DIGITS = 3;

  private final NumberScanner scanner = new NumberScanner();
  private final Candidate point = new Candidate(DecimalMark.POINT);
  private final Candidate comma = new Candidate(DecimalMark.COMMA);
  private final boolean declared;
  private @Nullable SuspectCell suspect;
  private @Nullable SuspectCell firstGrouped;
  private boolean belowAThousand;
  private double lastValue;

  /** The column as read under one decimal mark. */
  static final class Candidate {
    final DecimalMark mark;
    final DigitCounts digits = new DigitCounts();
    private boolean open = true;
    private boolean groupedByPoints;
    private boolean groupedBySpaces;

    private Candidate(DecimalMark mark) {
      this.mark = mark;
    }

    private void takeOver(Candidate other) {
      digits.add(other.digits);
      open = other.open;
      groupedByPoints = other.groupedByPoints;
      groupedBySpaces = other.groupedBySpaces;
    }

    private List<?> findings() {
      return List.of(digits.findings(), open, groupedByPoints, groupedBySpaces);
    }

    private void add(NumberScanner number) {
      digits.add(number);
      if (number.groupMark != 0) {
        groupedByPoints |= number.groupMark == '.';
        groupedBySpaces |= number.groupMark != '.' && number.groupMark != ',';
      }
    }
  }

  /**
   * Under a {@code declared} type, codes such as 007 are numbers, and a cell that is no number
   * rules no decimal mark out.
   */
  NumberEvidence(@Nullable DecimalMark given, boolean declared) {
    this.declared = declared;
    point.open = given != DecimalMark.COMMA;
    comma.open = given != DecimalMark.POINT;
  }

  NumberEvidence copy() {
    NumberEvidence copy = new NumberEvidence(null, declared);
    copy.point.takeOver(point);
    copy.comma.takeOver(comma);
    copy.suspect = suspect;
    copy.firstGrouped = firstGrouped;
    copy.belowAThousand = belowAThousand;
    return copy;
  }

  List<?> findings() {
    return List.of(
        point.findings(),
        comma.findings(),
        Optional.ofNullable(suspect),
        Optional.ofNullable(firstGrouped),
        belowAThousand);
  }

  /** Whether the column can still be numeric. */
  boolean see(char[] text, int from, int to, long row) {
    lastValue = Double.NaN;
    boolean asPoint = fits(point, text, from, to, row);
    int scaleAsPoint = scanner.scale;
    boolean asComma = fits(comma, text, from, to, row);
    if (asPoint && asComma && scanner.scale != scaleAsPoint && suspect == null) {
      suspect = new SuspectCell(row, text, from, to);
    }
    if (!asPoint && !asComma) {
      return declared;
    }
    point.open = asPoint;
    comma.open = asComma;
    return true;
  }

  /** Roughly, the cell last seen; NaN if it is no number. */
  double lastValue() {
    return lastValue;
  }

  void seePlainInteger(int length) {
    point.digits.addPlainInteger(length);
    comma.digits.addPlainInteger(length);
    belowAThousand |= length <= GROUP_DIGITS;
  }

  /** Without a fraction anywhere, 192.168.100.200 is likelier no number. */
  boolean isPlausible(@Nullable DecimalMark usual) {
    Candidate chosen = under(usual);
    return chosen.digits.hasFraction()
        || (mayBePhone() == null && (!chosen.groupedByPoints || usual == chosen.mark));
  }

  /**
   * A cell like 555 123 456, unless a fraction or a small number shows the column to be amounts.
   */
  @Nullable SuspectCell mayBePhone() {
    Candidate chosen = under(null);
    return chosen.groupedBySpaces && !chosen.digits.hasFraction() && !belowAThousand
        ? firstGrouped
        : null;
  }

  /**
   * The first cell whose value depends on the decimal mark, unless another cell proved the mark.
   */
  @Nullable SuspectCell suspect() {
    return point.open && comma.open ? suspect : null;
  }

  /** The mark that the column proves, if it does. */
  @Nullable DecimalMark provenMark() {
    Candidate only = point.open == comma.open ? null : under(null);
    return only != null && only.digits.hasFraction() ? only.mark : null;
  }

  /** The column under the only mark left, or else the preferred one. */
  Candidate under(@Nullable DecimalMark preferred) {
    return comma.open && (!point.open || preferred == DecimalMark.COMMA) ? comma : point;
  }

  private boolean fits(Candidate candidate, char[] text, int from, int to, long row) {
    boolean fits =
        candidate.open
            && scanner.scan(text, from, to, candidate.mark)
            && (declared || !scanner.code);
    if (fits) {
      candidate.add(scanner);
      lastValue = scanner.approximate();
      belowAThousand |= scanner.wholeDigits <= GROUP_DIGITS;
      if (firstGrouped == null && scanner.groupMark != 0) {
        firstGrouped = new SuspectCell(row, text, from, to);
      }
    }
    return fits;
  }
}
