/** What the planner asks of a database: what names mean, and what a user may read. */
@NullMarked
package io.cuboid.planner.catalog;

import org.jspecify.annotations.NullMarked;
