/**
 * Version 3.0 of PostgreSQL's wire protocol. A {@code StartupHandler} opens a session, and a {@code
 * Backend} answers its messages.
 */
@NullMarked
package io.cuboid.server.postgres;

import org.jspecify.annotations.NullMarked;
