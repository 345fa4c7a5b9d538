package io.cuboid.jdbc.session;

import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;

/**
 * What is known of a statement before it runs.
 *
 * @param columns none where only a run can tell
 * @param parameters the type that each {@code ?} is expected to have; an argument may have another
 */
public record StatementDescription(
    boolean returnsRows, List<Column> columns, List<Type> parameters) {}
