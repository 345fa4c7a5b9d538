/** What every statement runs with, the interfaces of its handler, and the running statements. */
@NullMarked
package io.cuboid.database.execution;

import org.jspecify.annotations.NullMarked;
