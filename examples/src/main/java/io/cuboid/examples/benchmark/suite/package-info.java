/** The tables, generators and queries of the benchmark's suites. */
@NullMarked
package io.cuboid.examples.benchmark.suite;

import org.jspecify.annotations.NullMarked;
