/**
 * SQL servers as sources and as engines. {@code PlanWriter} turns a pushed-down plan into one
 * SELECT, and {@code JdbcRowStream} streams its rows over a {@code JdbcSession}. All that differs
 * between servers is in a {@code Dialect} and its {@code DialectFeature}s.
 */
@NullMarked
package io.cuboid.adapter.jdbc;

import org.jspecify.annotations.NullMarked;
