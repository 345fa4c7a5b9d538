package io.cuboid.spi.type;

/** A named column of a table or a plan. It is not {@code nullable} only when that is certain. */
public record Column(String name, Type type, boolean nullable) {
  public Column(String name, Type type) {
    this(name, type, true);
  }

  /** As it is listed: a column that has no value to show its type counts as text. */
  public Column listed() {
    return type.equals(Type.NULL) ? new Column(name, Type.VARCHAR) : this;
  }
}
