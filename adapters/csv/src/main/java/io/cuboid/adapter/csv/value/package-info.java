/**
 * From cells to typed values. {@link io.cuboid.adapter.csv.value.ColumnEvidence} sees every cell of
 * a column and chooses a {@link io.cuboid.adapter.csv.value.ColumnFormat}, whose {@link
 * io.cuboid.adapter.csv.value.CellConverter} then fills vectors. Both use the same scanners, so
 * what was inferred always converts. A cell is a range of a {@code char[]}.
 */
@NullMarked
package io.cuboid.adapter.csv.value;

import org.jspecify.annotations.NullMarked;
