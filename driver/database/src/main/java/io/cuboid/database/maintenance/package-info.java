/** What keeps derived data current: rollups, wide tables and the merging of segments. */
@NullMarked
package io.cuboid.database.maintenance;

import org.jspecify.annotations.NullMarked;
