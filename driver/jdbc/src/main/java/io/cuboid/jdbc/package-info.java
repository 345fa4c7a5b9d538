/**
 * The JDBC driver, of which only {@link io.cuboid.jdbc.Driver} and {@link
 * io.cuboid.jdbc.CuboidDataSource} are public.
 *
 * <p>Avatica supplies the frame: the driver, and the state of connections and statements. These run
 * over a {@link io.cuboid.jdbc.session.DriverSession}, to a session in this process or to a server,
 * and result sets read its batches in place.
 */
@NullMarked
package io.cuboid.jdbc;

import org.jspecify.annotations.NullMarked;
