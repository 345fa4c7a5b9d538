/** The statements about users, roles, grants and policies. */
@NullMarked
package io.cuboid.database.statement.access;

import org.jspecify.annotations.NullMarked;
