package io.cuboid.jdbc;

import io.cuboid.jdbc.value.JdbcTypes;
import io.cuboid.spi.type.Type;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The types of a statement's parameters. */
record CuboidParameterMetaData(List<Type> types) implements ParameterMetaData {
  private Type type(int index) throws SQLException {
    SqlExceptions.checkIndex("parameter", index, types.size());
    return types.get(index - 1);
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int isNullable(int index) throws SQLException {
    SqlExceptions.checkIndex("parameter", index, types.size());
    return parameterNullableUnknown;
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return type(index).isNumeric();
  }

  @Override
  public int getPrecision(int index) throws SQLException {
    return JdbcTypes.precision(type(index));
  }

  @Override
  public int getScale(int index) throws SQLException {
    return JdbcTypes.scale(type(index));
  }

  @Override
  public int getParameterType(int index) throws SQLException {
    return JdbcTypes.id(type(index));
  }

  @Override
  public String getParameterTypeName(int index) throws SQLException {
    return type(index).kind().name();
  }

  @Override
  public String getParameterClassName(int index) throws SQLException {
    return JdbcTypes.javaClass(type(index)).getName();
  }

  @Override
  public int getParameterMode(int index) throws SQLException {
    SqlExceptions.checkIndex("parameter", index, types.size());
    return parameterModeIn;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlExceptions.unwrap(this, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
