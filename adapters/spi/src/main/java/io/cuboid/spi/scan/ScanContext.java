package io.cuboid.spi.scan;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.function.Evaluator;

/**
 * What a running query provides to a scan.
 *
 * @param batchRows the most rows that a batch may hold
 */
public record ScanContext(Evaluator evaluator, int batchRows, Cancellation cancellation) {}
