package io.cuboid.tck.metrics;

import java.time.LocalDate;
import java.util.Map;

/** One row of a fact, after its joins. A column that it lacks is NULL. */
record Row(LocalDate day, Map<String, Object> columns) {
  Object get(String column) {
    return columns.get(column);
  }
}
