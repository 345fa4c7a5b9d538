package io.cuboid.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.cuboid.jdbc.value.JdbcValue;
import io.cuboid.jdbc.value.LegacyTimes;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.jspecify.annotations.Nullable;

/**
 * The getters by column number. Numbers and text are read straight from the vectors; the rarer
 * conversions go through a {@link JdbcValue}.
 */
final class CuboidResultSet extends LabelledResultSet {
  /** Up to here a {@code long} is an exact {@code double}, so one division rounds correctly. */
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, Type.MAX_LONG_DIGITS).mapToDouble(n -> Math.pow(10, n)).toArray();

  private final RowCursor rows;
  private final Supplier<ZoneId> zone;
  private int position;
  private boolean wasNull;

  CuboidResultSet(CuboidStatement statement, RowCursor rows) throws SQLException {
    super(statement, ResultSignatures.of(rows.columns()));
    this.rows = rows;
    zone = statement.owner::zone;
  }

  /** Avatica calls this on catalog listings; the rows are ready already. */
  @Override
  protected AvaticaResultSet execute() {
    return this;
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    return rows.next();
  }

  @Override
  public void close() {
    if (!isClosed()) {
      rows.close();
      super.close();
    }
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return (int) Math.min(rows.rowNumber(), Integer.MAX_VALUE);
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return rows.isBeforeFirst();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return rows.isAfterLast();
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }

  /** The vector that holds a column's current value at {@link #position}. Sets {@link #wasNull}. */
  private FlatVector locate(int index) throws SQLException {
    checkOpen();
    Vector vector = rows.vector(index);
    position = rows.row();
    if (vector instanceof DictionaryVector coded) {
      position = coded.codes()[position];
      vector = coded.dictionary();
    }
    wasNull = vector.isNull(position);
    return (FlatVector) vector;
  }

  @Override
  public <T> @Nullable T getObject(int index, Class<T> type) throws SQLException {
    FlatVector vector = locate(index);
    try {
      Object value = vector.get(position);
      return value == null ? null : new JdbcValue(value, vector.type()).as(type, zone);
    } catch (CuboidException e) {
      String column = rows.columns().get(index - 1).name();
      throw SqlExceptions.of(e.state(), "Column '" + column + "': " + e.getMessage());
    } catch (RuntimeException e) {
      throw SqlExceptions.translate(e);
    }
  }

  private <T> T getOr(int index, Class<T> type, T forNull) throws SQLException {
    return Objects.requireNonNullElse(getObject(index, type), forNull);
  }

  @Override
  public @Nullable Object getObject(int index) throws SQLException {
    return getObject(index, Object.class);
  }

  @Override
  public @Nullable Object getObject(int index, Map<String, Class<?>> userTypes)
      throws SQLException {
    return getObject(index);
  }

  @Override
  public @Nullable String getString(int index) throws SQLException {
    if (locate(index) instanceof BytesVector text && text.type().kind() == Type.Kind.VARCHAR) {
      return wasNull ? null : text.text(position);
    }
    return getObject(index, String.class);
  }

  @Override
  public long getLong(int index) throws SQLException {
    if (locate(index) instanceof LongVector longs && longs.type().isInteger()) {
      return wasNull ? 0 : longs.values()[position];
    }
    return getOr(index, Long.class, 0L);
  }

  @Override
  public int getInt(int index) throws SQLException {
    long value = getLong(index);
    return value == (int) value ? (int) value : getOr(index, Integer.class, 0);
  }

  @Override
  public short getShort(int index) throws SQLException {
    long value = getLong(index);
    return value == (short) value ? (short) value : getOr(index, Short.class, (short) 0);
  }

  @Override
  public byte getByte(int index) throws SQLException {
    return getOr(index, Byte.class, (byte) 0);
  }

  @Override
  public boolean getBoolean(int index) throws SQLException {
    return getOr(index, Boolean.class, false);
  }

  @Override
  public double getDouble(int index) throws SQLException {
    FlatVector vector = locate(index);
    if (wasNull) {
      return 0;
    } else if (vector instanceof DoubleVector doubles) {
      return doubles.values()[position];
    } else if (vector instanceof LongVector longs && longs.type().isExact()) {
      long unscaled = longs.values()[position];
      if (unscaled > -EXACT_IN_DOUBLE && unscaled < EXACT_IN_DOUBLE) {
        return (double) unscaled / POWERS_OF_TEN[longs.type().scale()];
      }
    }
    return getOr(index, Double.class, 0.0);
  }

  @Override
  public float getFloat(int index) throws SQLException {
    float value = (float) getDouble(index);
    return Float.isFinite(value) ? value : getOr(index, Float.class, 0f);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
    if (locate(index) instanceof LongVector longs && longs.type().isExact()) {
      return wasNull ? null : BigDecimal.valueOf(longs.values()[position], longs.type().scale());
    }
    return getObject(index, BigDecimal.class);
  }

  @Override
  @SuppressWarnings("deprecation")
  public @Nullable BigDecimal getBigDecimal(int index, int scale) throws SQLException {
    BigDecimal value = getBigDecimal(index);
    return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public byte @Nullable [] getBytes(int index) throws SQLException {
    return getObject(index, byte[].class);
  }

  @Override
  public @Nullable Date getDate(int index) throws SQLException {
    return getDate(index, null);
  }

  @Override
  public @Nullable Date getDate(int index, @Nullable Calendar calendar) throws SQLException {
    LocalDate value = getObject(index, LocalDate.class);
    return value == null ? null : LegacyTimes.date(value, calendar);
  }

  @Override
  public @Nullable Time getTime(int index) throws SQLException {
    return getTime(index, null);
  }

  @Override
  public @Nullable Time getTime(int index, @Nullable Calendar calendar) throws SQLException {
    LocalTime value = getObject(index, LocalTime.class);
    return value == null ? null : LegacyTimes.time(value, calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index) throws SQLException {
    return getTimestamp(index, null);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index, @Nullable Calendar calendar)
      throws SQLException {
    LocalDateTime value = getObject(index, LocalDateTime.class);
    return value == null ? null : LegacyTimes.timestamp(value, calendar);
  }

  @Override
  public @Nullable String getNString(int index) throws SQLException {
    return getString(index);
  }

  @Override
  public @Nullable Reader getCharacterStream(int index) throws SQLException {
    String text = getString(index);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int index) throws SQLException {
    return getCharacterStream(index);
  }

  @Override
  public @Nullable InputStream getBinaryStream(int index) throws SQLException {
    byte[] bytes = getBytes(index);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable InputStream getAsciiStream(int index) throws SQLException {
    String text = getString(index);
    return text == null ? null : new ByteArrayInputStream(text.getBytes(US_ASCII));
  }
}
