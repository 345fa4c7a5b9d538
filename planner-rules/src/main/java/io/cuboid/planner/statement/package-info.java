/**
 * Parses every statement into a {@link io.cuboid.planner.statement.Command}, a record of what its
 * text says before any name is looked up.
 *
 * <p>Queries and expressions are left to the generated parser. The rest is recursive descent over
 * the same tokens, and begins in {@code CommandParser}. To add a statement, add its record to
 * {@code Command} and its first words to {@code CommandParser.command}.
 */
@NullMarked
package io.cuboid.planner.statement;

import org.jspecify.annotations.NullMarked;
