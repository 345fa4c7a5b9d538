package io.cuboid.adapter.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Makes the sessions of one source, reading its secrets each time one connects. */
interface Connector {
  /** A session that has yet to connect. */
  JdbcSession newSession();

  /** Sets a connection up each time that it is borrowed. What it begins is rolled back. */
  default void begin(Connection connection) throws SQLException {}

  default boolean isRefusedLogin(SQLException failure) {
    return failure.getSQLState() != null && failure.getSQLState().startsWith("28");
  }
}
