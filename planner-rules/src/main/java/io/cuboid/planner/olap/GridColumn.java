package io.cuboid.planner.olap;

import io.cuboid.planner.olap.JsonValue.Text;
import io.cuboid.spi.type.Names;

/** One column of a request's result. */
record GridColumn(Text name, SqlFragment value) {
  /** The form under which names that differ only by case are the same. */
  String key() {
    return Names.key(name.value());
  }

  GridColumn withValue(SqlFragment other) {
    return new GridColumn(name, other);
  }
}
