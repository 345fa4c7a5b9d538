/**
 * Elasticsearch or OpenSearch as a source. A pushed-down plan becomes a {@code SearchScan}. Running
 * it opens a point in time, asks the {@code ExactnessChecks} whether the documents let the server
 * answer exactly, and pages through buckets if so and through documents if not.
 */
@NullMarked
package io.cuboid.adapter.elasticsearch;

import org.jspecify.annotations.NullMarked;
