package io.cuboid.adapter.elasticsearch;

import io.cuboid.spi.expr.AggregateCall;

/**
 * An aggregate call over one column.
 *
 * @param column its position in the scan, or -1 for {@code COUNT(*)}
 * @param metric whether the server computes it for each bucket; if not, the column is one of the
 *     bucket's keys
 */
record FieldAggregate(AggregateCall call, int column, boolean metric) {
  /** The server's aggregation for the value; an average is a sum, divided here. */
  String aggregation() {
    return switch (call.function()) {
      case "count" -> "value_count";
      case "avg" -> "sum";
      default -> call.function();
    };
  }

  /** The name, within a request, of an aggregation of this column. */
  String nameOf(String aggregation) {
    return aggregation + "_" + column;
  }
}
