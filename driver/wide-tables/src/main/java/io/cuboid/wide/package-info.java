/**
 * Wide tables: joins that are maintained incrementally by change data capture. {@link
 * io.cuboid.wide.WideTables} is the entry point. {@code tree} checks and plans a definition, {@code
 * follow} keeps its rows current in this process, {@code flink} has Flink do that, and {@code work}
 * runs either on a thread and reports on it.
 */
@NullMarked
package io.cuboid.wide;

import org.jspecify.annotations.NullMarked;
