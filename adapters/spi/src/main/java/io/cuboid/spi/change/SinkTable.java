package io.cuboid.spi.change;

import io.cuboid.spi.type.Column;
import java.util.List;

/** The one kind of table that Cuboid writes in a source. It carries its owner's mark. */
public interface SinkTable {
  /** Whether it exists. It is an error if it does, without the mark. */
  boolean exists();

  /** Makes it anew, with one more column that holds when each row last changed. */
  void create(List<Column> columns, List<String> key, String changedAt);

  /** Leaves a table without the mark alone. */
  void drop();
}
