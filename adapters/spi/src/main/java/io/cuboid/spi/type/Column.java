package io.cuboid.spi.type;

/** A named column of a table or a plan. It is not {@code nullable} only when that is certain. */
public record Column(String name, Type type, boolean nullable) {
  public Column(String name, Type type) {
    this(name, type, true);
  }
}
