/** Queries, and the statements that explain, verify, export or describe them. */
@NullMarked
package io.cuboid.database.statement.query;

import org.jspecify.annotations.NullMarked;
