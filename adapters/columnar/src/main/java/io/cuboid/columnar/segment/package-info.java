/**
 * The segment file: some million rows of a table, written once and never changed.
 *
 * <p>A file is a run of {@link io.cuboid.columnar.segment.Block}s followed by a {@link
 * io.cuboid.columnar.segment.SegmentFooter}, which says how the blocks form the {@link
 * io.cuboid.columnar.segment.ColumnChunk} of each column in each row group. {@code docs/storage.md}
 * gives the bytes.
 */
@NullMarked
package io.cuboid.columnar.segment;

import org.jspecify.annotations.NullMarked;
