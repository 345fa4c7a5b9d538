/**
 * The catalog, rights, statements and sessions. Each package imports only those to its left:
 *
 * <pre>source, catalog, security, planning, execution, maintenance, system, statement, session
 * </pre>
 */
@NullMarked
package io.cuboid.database;

import org.jspecify.annotations.NullMarked;
