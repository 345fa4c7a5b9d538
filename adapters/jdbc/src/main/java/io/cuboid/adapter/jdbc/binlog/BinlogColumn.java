package io.cuboid.adapter.jdbc.binlog;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A followed column, and the way from what the log holds of it to what a scan reads.
 *
 * @param dataType as information_schema names it
 * @param length of a BINARY, to which it is padded
 */
public record BinlogColumn(
    Column column, String dataType, boolean unsigned, long length, String charset, ZoneId zone) {
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
  private static final Pattern OTHER_TYPES =
      Pattern.compile(
          "decimal|float|double|year|bit|time|date|datetime|timestamp|enum|set|(var)?(char|binary)|(tiny|medium|long)?(text|blob)");
  private static final Map<String, String> CHARSETS =
      Map.of(
          "utf8",
          "UTF-8",
          "utf8mb3",
          "UTF-8",
          "utf8mb4",
          "UTF-8",
          "ascii",
          "US-ASCII",
          "latin1",
          "windows-1252",
          "gbk",
          "x-mswin-936");

  /**
   * Why its logged values could differ from a scan's, as the rest of a sentence that starts with
   * the column.
   */
  public Optional<String> obstacle() {
    if (!INTEGER_BITS.containsKey(dataType) && !OTHER_TYPES.matcher(dataType).matches()) {
      return Optional.of(
          "has the type "
              + dataType.toUpperCase(Locale.ROOT)
              + ", which Cuboid cannot read from the binlog");
    }
    return column.type().equals(Type.VARCHAR) && !CHARSETS.containsKey(charset)
        ? Optional.of(
            "has the charset "
                + charset
                + "; from the binlog Cuboid reads "
                + new TreeSet<>(CHARSETS.keySet()))
        : Optional.empty();
  }

  /** Takes a cell of {@link RowImages}, and the labels of an ENUM or a SET. */
  @Nullable Object value(@Nullable Object cell, List<byte[]> labels) {
    if (cell == null) {
      return null;
    }
    Integer bits = INTEGER_BITS.get(dataType);
    if (bits != null) {
      long signed = ((Number) cell).longValue();
      return unsigned ? ofBits(signed & (-1L >>> (Long.SIZE - bits))) : (Object) signed;
    }
    return switch (dataType) {
      case "decimal" -> fitted((BigDecimal) cell);
      case "float", "double" -> ((Number) cell).doubleValue();
      case "year" -> cell.equals(1900) ? 0L : ((Number) cell).longValue();
      case "bit" -> ofBits(Arrays.copyOf(((BitSet) cell).toLongArray(), 1)[0]);
      case "time" -> timeOfDay((Duration) cell);
      case "date" -> (LocalDate) cell;
      case "datetime" -> (LocalDateTime) cell;
      case "timestamp" -> LocalDateTime.ofInstant((Instant) cell, zone);
      case "enum" -> cell.equals(0) ? "" : text(labels.get((Integer) cell - 1));
      case "set" ->
          BitSet.valueOf(new long[] {(Long) cell}).stream()
              .mapToObj(bit -> text(labels.get(bit)))
              .collect(Collectors.joining(","));
      case "binary" -> Arrays.copyOf((byte[]) cell, (int) length);
      default -> column.type().equals(Type.VARCHAR) ? text((byte[]) cell) : (byte[]) cell;
    };
  }

  private Object ofBits(long bits) {
    return switch (column.type().kind()) {
      case BOOLEAN -> bits != 0;
      case DECIMAL -> new BigDecimal(Long.toUnsignedString(bits));
      default -> bits;
    };
  }

  private BigDecimal fitted(BigDecimal value) {
    Type type = column.type();
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.DOWN);
    if (scaled.compareTo(value) != 0 || scaled.precision() > type.precision()) {
      throw outOfRange(value.stripTrailingZeros().toPlainString());
    }
    return scaled;
  }

  private LocalTime timeOfDay(Duration time) {
    if (time.isNegative() || time.toDays() > 0) {
      throw outOfRange("time of about " + time.toHours() + " hours");
    }
    return LocalTime.MIDNIGHT.plus(time);
  }

  private CuboidException outOfRange(String value) {
    return SqlState.OUT_OF_RANGE.error(
        "The %s in '%s' is out of range for %s".formatted(value, column.name(), column.type()));
  }

  private String text(byte[] bytes) {
    String text = new String(bytes, Charset.forName(Objects.requireNonNull(CHARSETS.get(charset))));
    if (!charset.equals("latin1")) {
      return text;
    }
    // The server gives the five bytes that Windows leaves undefined the code points of their
    // values.
    char[] characters = text.toCharArray();
    for (int at = 0; at < characters.length; at++) {
      characters[at] = characters[at] == 0xFFFD ? (char) (bytes[at] & 0xFF) : characters[at];
    }
    return new String(characters);
  }
}
