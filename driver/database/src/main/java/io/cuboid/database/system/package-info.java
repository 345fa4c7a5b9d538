/** The tables of the schemas {@code system} and {@code information_schema}. */
@NullMarked
package io.cuboid.database.system;

import org.jspecify.annotations.NullMarked;
