/** The worker thread of a wide table, its stored state, its status and its alarms. */
@NullMarked
package io.cuboid.wide.work;

import org.jspecify.annotations.NullMarked;
