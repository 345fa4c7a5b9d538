package io.cuboid.spi.change;

import io.cuboid.spi.type.Column;
import java.util.List;

/**
 * A table in a source that a Flink job fills, which is the one kind that Cuboid creates there. It
 * is marked with its owner, so that no other table is ever replaced.
 */
public interface SinkTable {
  /** Whether it exists. A table of its name without the owner's mark is an error. */
  boolean exists();

  /** Makes it anew, with one more column that holds when each row last changed. */
  void create(List<Column> columns, List<String> key, String changedAt);

  /** Leaves a table without the owner's mark alone. */
  void drop();
}
