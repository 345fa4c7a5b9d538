package io.cuboid.spi.source;

import io.cuboid.spi.plan.Table;

/** A table whose rows a source provides. Every table that a {@link Source} returns is one. */
public interface SourceTable extends Table {
  Source source();
}
