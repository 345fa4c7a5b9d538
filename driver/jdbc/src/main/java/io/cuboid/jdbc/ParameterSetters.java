package io.cuboid.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.cuboid.jdbc.value.LegacyTimes;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** The typed setters, each of which comes down to {@code setObject}. */
interface ParameterSetters extends PreparedStatement {
  @Override
  void setObject(int index, @Nullable Object value) throws SQLException;

  @Override
  default void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    setObject(index, value, type.getVendorTypeNumber());
  }

  @Override
  default void setObject(int index, @Nullable Object value, SQLType type, int scale)
      throws SQLException {
    setObject(index, value, type.getVendorTypeNumber(), scale);
  }

  @Override
  default void setNull(int index, int jdbcType) throws SQLException {
    setObject(index, null);
  }

  @Override
  default void setNull(int index, int jdbcType, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  default void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBytes(int index, byte @Nullable [] value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setDate(int index, @Nullable Date value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setDate(int index, @Nullable Date value, @Nullable Calendar zone)
      throws SQLException {
    setObject(index, value == null ? null : LegacyTimes.read(value, zone));
  }

  @Override
  default void setTime(int index, @Nullable Time value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setTime(int index, @Nullable Time value, @Nullable Calendar zone)
      throws SQLException {
    setObject(index, value == null ? null : LegacyTimes.read(value, zone));
  }

  @Override
  default void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar zone)
      throws SQLException {
    setObject(index, value == null ? null : LegacyTimes.read(value, zone));
  }

  @Override
  default void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
    setBinaryStream(index, value, Long.MAX_VALUE);
  }

  @Override
  default void setBinaryStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setBinaryStream(index, value, (long) length);
  }

  @Override
  default void setBinaryStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    setObject(index, value == null ? null : readBytes(value, length));
  }

  @Override
  default void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
    setAsciiStream(index, value, Long.MAX_VALUE);
  }

  @Override
  default void setAsciiStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setAsciiStream(index, value, (long) length);
  }

  @Override
  default void setAsciiStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    setObject(index, value == null ? null : new String(readBytes(value, length), US_ASCII));
  }

  @Override
  default void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
    setCharacterStream(index, value, Long.MAX_VALUE);
  }

  @Override
  default void setCharacterStream(int index, @Nullable Reader value, int length)
      throws SQLException {
    setCharacterStream(index, value, (long) length);
  }

  @Override
  default void setCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    setObject(index, value == null ? null : readText(value, length));
  }

  @Override
  default void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
    setNCharacterStream(index, value, Long.MAX_VALUE);
  }

  @Override
  default void setNCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    setCharacterStream(index, value, length);
  }

  @Override
  @SuppressWarnings("deprecation")
  default void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
    throw SqlExceptions.unsupported("setUnicodeStream");
  }

  @Override
  default void setBlob(int index, Blob value) throws SQLException {
    throw SqlExceptions.unsupported("BLOB");
  }

  @Override
  default void setBlob(int index, InputStream value) throws SQLException {
    throw SqlExceptions.unsupported("BLOB");
  }

  @Override
  default void setBlob(int index, InputStream value, long length) throws SQLException {
    throw SqlExceptions.unsupported("BLOB");
  }

  @Override
  default void setClob(int index, Clob value) throws SQLException {
    throw SqlExceptions.unsupported("CLOB");
  }

  @Override
  default void setClob(int index, Reader value) throws SQLException {
    throw SqlExceptions.unsupported("CLOB");
  }

  @Override
  default void setClob(int index, Reader value, long length) throws SQLException {
    throw SqlExceptions.unsupported("CLOB");
  }

  @Override
  default void setNClob(int index, NClob value) throws SQLException {
    throw SqlExceptions.unsupported("NCLOB");
  }

  @Override
  default void setNClob(int index, Reader value) throws SQLException {
    throw SqlExceptions.unsupported("NCLOB");
  }

  @Override
  default void setNClob(int index, Reader value, long length) throws SQLException {
    throw SqlExceptions.unsupported("NCLOB");
  }

  @Override
  default void setArray(int index, Array value) throws SQLException {
    throw SqlExceptions.unsupported("ARRAY");
  }

  @Override
  default void setRef(int index, Ref value) throws SQLException {
    throw SqlExceptions.unsupported("REF");
  }

  @Override
  default void setRowId(int index, RowId value) throws SQLException {
    throw SqlExceptions.unsupported("ROWID");
  }

  @Override
  default void setSQLXML(int index, SQLXML value) throws SQLException {
    throw SqlExceptions.unsupported("XML");
  }

  @Override
  default void setURL(int index, URL value) throws SQLException {
    throw SqlExceptions.unsupported("DATALINK");
  }

  private static byte[] readBytes(InputStream in, long length) throws SQLException {
    SqlExceptions.checkNotNegative("A stream's length", length);
    try {
      return in.readNBytes((int) Math.min(length, Integer.MAX_VALUE));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private static String readText(Reader in, long length) throws SQLException {
    SqlExceptions.checkNotNegative("A stream's length", length);
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[8192];
    try {
      int read;
      while ((read = in.read(buffer, 0, (int) Math.min(buffer.length, length - text.length())))
          > 0) {
        text.append(buffer, 0, read);
      }
      return text.toString();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private static SQLException unreadable(IOException cause) {
    return SqlExceptions.translate(
        SqlState.IO_ERROR.error("A parameter's stream cannot be read: " + cause, cause));
  }
}
