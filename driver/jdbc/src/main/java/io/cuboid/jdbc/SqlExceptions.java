package io.cuboid.jdbc;

import io.cuboid.jdbc.session.ErrorTranslator;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;

/** Turns whatever goes wrong into a {@link SQLException} of the class that its SQLState implies. */
final class SqlExceptions {
  private SqlExceptions() {}

  interface Work<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  static <T extends @Nullable Object> T guard(Work<T> work) throws SQLException {
    try {
      return work.run();
    } catch (RuntimeException | Error e) {
      throw translate(e);
    }
  }

  static void run(Runnable work) throws SQLException {
    try {
      work.run();
    } catch (RuntimeException e) {
      throw translate(e);
    }
  }

  static SQLException of(SqlState state, String message) {
    return create(state, message, null);
  }

  static SQLFeatureNotSupportedException unsupported(String what) {
    return new SQLFeatureNotSupportedException(
        what + " is not supported", SqlState.NOT_SUPPORTED.code());
  }

  static SQLException translate(Throwable failure) {
    if (failure instanceof SQLException ready && ready.getSQLState() != null) {
      return ready;
    }
    CuboidException known = ErrorTranslator.explain(failure);
    return create(known.state(), known.getMessage(), failure);
  }

  static void checkIndex(String what, int index, int count) throws SQLException {
    if (index < 1 || index > count) {
      String range = count == 0 ? "there are none" : "they run from 1 to " + count;
      throw of(SqlState.BAD_INDEX, "There is no " + what + " " + index + "; " + range);
    }
  }

  static void checkNotNegative(String what, long value) throws SQLException {
    if (value < 0) {
      throw of(SqlState.BAD_ARGUMENT, what + " must be 0 or more, not " + value);
    }
  }

  static <T> T unwrap(Object wrapper, Class<T> type) throws SQLException {
    if (!type.isInstance(wrapper)) {
      throw of(SqlState.BAD_ARGUMENT, "This object is no " + type.getName());
    }
    return type.cast(wrapper);
  }

  private static SQLException create(SqlState state, String message, @Nullable Throwable cause) {
    String code = state.code();
    return switch (code.substring(0, 2)) {
      case "08" ->
          state == SqlState.CONNECTION_CLOSED
              ? new SQLNonTransientConnectionException(message, code, cause)
              : new SQLTransientConnectionException(message, code, cause);
      case "0A" -> new SQLFeatureNotSupportedException(message, code, cause);
      case "22" -> new SQLDataException(message, code, cause);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, code, cause);
      case "42" -> new SQLSyntaxErrorException(message, code, cause);
      default -> new SQLException(message, code, cause);
    };
  }
}
