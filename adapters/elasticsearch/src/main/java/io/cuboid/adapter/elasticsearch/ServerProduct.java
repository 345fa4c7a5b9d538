package io.cuboid.adapter.elasticsearch;

import io.cuboid.http.HttpResponse;

/** Where Elasticsearch and OpenSearch differ. */
enum ServerProduct {
  ELASTICSEARCH("/_pit", "&ignore_throttled=false", "id", "_shard_doc"),
  OPENSEARCH("/_search/point_in_time", "&allow_partial_pit_creation=false", "pit_id", "_doc");

  final String pointInTimePath;
  final String pointInTimeOptions;
  final String pointInTimeKey;

  /** The sort that follows the order in which documents are stored. */
  final String storedOrder;

  ServerProduct(
      String pointInTimePath,
      String pointInTimeOptions,
      String pointInTimeKey,
      String storedOrder) {
    this.pointInTimePath = pointInTimePath;
    this.pointInTimeOptions = pointInTimeOptions;
    this.pointInTimeKey = pointInTimeKey;
    this.storedOrder = storedOrder;
  }

  /**
   * Elasticsearch sends a product header with every reply. Asking for the version would take a
   * cluster privilege.
   */
  static ServerProduct of(HttpResponse<?> reply) {
    return reply.header("X-Elastic-Product").isEmpty() ? OPENSEARCH : ELASTICSEARCH;
  }

  /** Whether documents of different shards can tie in the {@link #storedOrder}. */
  boolean hasTies() {
    return this == OPENSEARCH;
  }

  /** Whether a document's {@code _ignored} names the fields that were over {@code ignore_above}. */
  boolean recordsLongTexts() {
    return this == ELASTICSEARCH;
  }
}
