package io.cuboid.adapter.jdbc;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * How one column of a result is read.
 *
 * @param item its position in the SELECT, from 1, as {@link Dialect#forTransfer} wrote it
 * @param zone for an instant, where to show it
 */
record ResultColumnReader(
    Dialect dialect, Column column, int item, @Nullable ZoneId zone, boolean asBytes) {
  ResultColumnReader(Dialect dialect, Column column, int item, @Nullable ZoneId zone) {
    this(dialect, column, item, zone, dialect.has(DialectFeature.TEXT_AS_BYTES));
  }

  void read(ResultSet row, VectorBuilder into) throws SQLException {
    switch (column.type().kind()) {
      case NULL -> into.appendNull();
      case VARCHAR -> into.append(asBytes ? row.getBytes(item) : row.getString(item));
      case VARBINARY -> into.append(dialect.readBytes(row, item));
      case DECIMAL -> into.append(fitted(row.getBigDecimal(item)));
      case TIME -> into.append(timeOfDay(row.getString(item)));
      case DATE, TIMESTAMP -> moment(dialect.readMoment(row, item, column.type()), into);
      case BOOLEAN -> whole(row.getBoolean(item) ? 1 : 0, row, into);
      case REAL, DOUBLE -> {
        double value = row.getDouble(item);
        if (row.wasNull()) {
          into.appendNull();
        } else {
          into.appendDouble(value);
        }
      }
      default -> whole(row.getLong(item), row, into);
    }
  }

  private static void whole(long value, ResultSet row, VectorBuilder into) throws SQLException {
    if (row.wasNull()) {
      into.appendNull();
    } else {
      into.appendLong(value);
    }
  }

  private void moment(@Nullable Long value, VectorBuilder into) {
    if (value == null) {
      into.appendNull();
    } else if (zone == null) {
      into.appendLong(value);
    } else {
      LocalDateTime utc = (LocalDateTime) Values.fromLong(value, Type.TIMESTAMP);
      into.append(LocalDateTime.ofInstant(utc.toInstant(ZoneOffset.UTC), zone));
    }
  }

  private @Nullable LocalTime timeOfDay(@Nullable String text) {
    try {
      return text == null ? null : LocalTime.parse(text);
    } catch (DateTimeParseException e) {
      throw outOfRange(text, "");
    }
  }

  private @Nullable BigDecimal fitted(@Nullable BigDecimal value) {
    Type type = column.type();
    if (value == null || value.signum() == 0) {
      return value;
    }
    boolean rounds =
        value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale();
    if (rounds || value.precision() - value.scale() > type.precision() - type.scale()) {
      throw outOfRange(
          value.stripTrailingZeros().toPlainString(),
          "; the source's option " + NumberScale.OPTION + " sets the digits after the point");
    }
    return value;
  }

  private CuboidException outOfRange(@Nullable Object value, String advice) {
    return SqlState.OUT_OF_RANGE.error(
        "the %s in '%s' is out of range for %s%s"
            .formatted(value, column.name(), column.type(), advice));
  }
}
