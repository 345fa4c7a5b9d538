/** The session behind a JDBC connection, and its implementation for a database in this process. */
@NullMarked
package io.cuboid.jdbc.session;

import org.jspecify.annotations.NullMarked;
