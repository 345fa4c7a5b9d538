package io.cuboid.adapter.jdbc.binlog;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.cuboid.spi.change.ChangeEvent;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.util.BitSet;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the rows of one followed table. Text and times are read here, as the library's would
 * depend on the JVM's charset, lose a sign, and take 30 February for a day in March.
 */
final class RowImages extends AbstractRowsEventDataDeserializer<EventData> {
  private static final int WIDE_LENGTH = 256;

  final int scan;
  final BinlogTable table;
  private final TableMap map;
  private final int[] places;

  RowImages(int scan, BinlogTable table, TableMap map) {
    super(Map.of(map.layout.getTableId(), map.layout));
    this.scan = scan;
    this.table = table;
    this.map = map;
    places = map.places(table);
  }

  /** Takes the body of a rows event from its count of columns on. */
  void read(ByteBuffer body, boolean hasBefore, boolean hasAfter, Consumer<ChangeEvent> changes)
      throws IOException {
    int columns = RawEvent.packed(body);
    BitSet all = new BitSet();
    all.set(0, columns);
    for (int image = hasBefore && hasAfter ? 2 : 1; image > 0; image--) {
      if (BitSet.valueOf(RawEvent.take(body, (columns + 7) / 8)).nextClearBit(0) < columns) {
        throw table.untraceable("was changed while binlog_row_image was not FULL");
      }
    }
    ByteArrayInputStream in = new ByteArrayInputStream(RawEvent.take(body, body.remaining()));
    while (in.available() > 0) {
      changes.accept(
          new ChangeEvent.Row(
              scan, hasBefore ? row(all, in) : null, hasAfter ? row(all, in) : null));
    }
  }

  private @Nullable Object[] row(BitSet all, ByteArrayInputStream in) throws IOException {
    Serializable[] cells = deserializeRow(map.layout.getTableId(), all, in);
    @Nullable Object[] values = new Object[places.length];
    for (int at = 0; at < places.length; at++) {
      values[at] = table.columns().get(at).value(cells[places[at]], map.labels(places[at]));
    }
    return values;
  }

  @Override
  public EventData deserialize(ByteArrayInputStream in) {
    throw new UnsupportedOperationException("Only the library's reading of rows is used");
  }

  @Override
  protected Serializable deserializeString(int length, ByteArrayInputStream in) throws IOException {
    return in.read(in.readInteger(length < WIDE_LENGTH ? 1 : 2));
  }

  @Override
  protected Serializable deserializeVarString(int length, ByteArrayInputStream in)
      throws IOException {
    return deserializeString(length, in);
  }

  @Override
  protected @Nullable LocalDate deserializeDate(ByteArrayInputStream in) throws IOException {
    int bits = in.readInteger(3);
    return date(bits >> 9, (bits >> 5) & 15, bits & 31);
  }

  @Override
  protected @Nullable LocalDateTime deserializeDatetimeV2(int digits, ByteArrayInputStream in)
      throws IOException {
    long bits = bigEndian(in, 5);
    Duration time = time(bits & 0x1FFFF, deserializeFractionalSeconds(digits, in));
    int months = (int) (bits >> 22) & 0x1FFFF;
    LocalDate date = date(months / 13, months % 13, (int) (bits >> 17) & 31);
    return date == null ? null : date.atStartOfDay().plus(time);
  }

  @Override
  protected @Nullable Instant deserializeTimestampV2(int digits, ByteArrayInputStream in)
      throws IOException {
    Instant instant =
        Instant.ofEpochSecond(bigEndian(in, 4), deserializeFractionalSeconds(digits, in) * 1000L);
    return instant.equals(Instant.EPOCH) ? null : instant;
  }

  @Override
  protected Duration deserializeTimeV2(int digits, ByteArrayInputStream in) throws IOException {
    long bits = bigEndian(in, 3) - 0x800000;
    Duration time = time(Math.abs(bits), deserializeFractionalSeconds(digits, in));
    return bits < 0 ? time.negated() : time;
  }

  private static @Nullable LocalDate date(int year, int month, int day) {
    return year > 0 && month > 0 && YearMonth.of(year, month).isValidDay(day)
        ? LocalDate.of(year, month, day)
        : null;
  }

  private static Duration time(long bits, int micros) {
    return Duration.ofHours(bits >> 12)
        .plusMinutes((bits >> 6) & 63)
        .plusSeconds(bits & 63)
        .plusNanos(micros * 1000L);
  }

  private static long bigEndian(ByteArrayInputStream in, int bytes) throws IOException {
    return Long.reverseBytes(in.readLong(bytes)) >>> (Long.SIZE - Byte.SIZE * bytes);
  }
}
