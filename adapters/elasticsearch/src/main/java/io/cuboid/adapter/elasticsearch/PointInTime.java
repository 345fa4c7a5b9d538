package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;

/** One unchanging view of an index, in which all the requests of a query run. */
final class PointInTime implements AutoCloseable {
  static final String SEARCH = "/_search?allow_partial_search_results=false";

  /** How long a reader may pause between two pages. */
  private static final String KEEP_ALIVE = "30m";

  private final ClusterClient cluster;
  private final ServerProduct product;
  private final Cancellation cancellation;
  private String id;

  PointInTime(IndexTable index, Cancellation cancellation) {
    this.cluster = index.source().cluster();
    this.product = index.product();
    this.cancellation = cancellation;
    JsonNode reply = cluster.post(opening(index), null, cancellation);
    id = part(reply, product.pointInTimeKey).asText();
    // Later searches would count only the shards that the view was opened on.
    if (reply.has("_shards") && !isFromAllShards(reply)) {
      close();
      throw missingShards(reply);
    }
  }

  /**
   * The path that opens the view. By default a pattern would skip its closed indices, and
   * Elasticsearch 7 its frozen ones.
   */
  static String opening(IndexTable index) {
    return index.path()
        + index.product().pointInTimePath
        + "?expand_wildcards=open,closed&keep_alive="
        + KEEP_ALIVE
        + index.product().pointInTimeOptions;
  }

  /**
   * Runs a search, and fails unless every shard answered. Partial replies come as HTTP 200, and may
   * report no failure.
   */
  JsonNode search(ObjectNode request) {
    ObjectNode body = SearchJson.object().setAll(request);
    body.putObject("pit").put("id", id).put("keep_alive", KEEP_ALIVE);
    JsonNode reply = cluster.post(SEARCH, body, cancellation);
    id = reply.path("pit_id").asText(id);
    if (!isFromAllShards(reply)) {
      throw missingShards(reply);
    }
    if (reply.path("timed_out").asBoolean()) {
      throw cluster.failure("timed out before it had searched every document");
    }
    return reply;
  }

  /** How many documents match, in a reply to a request with {@code track_total_hits}. */
  long total(JsonNode reply) {
    if (!reply.at("/hits/total/relation").asText().equals("eq")) {
      throw cluster.failure("did not count the documents");
    }
    return reply.at("/hits/total/value").asLong();
  }

  /** The part of a reply for an aggregation that was asked for. */
  JsonNode part(JsonNode parent, String name) {
    if (!parent.has(name)) {
      throw cluster.failure("left '" + name + "' out of its reply");
    }
    return parent.get(name);
  }

  /** Fails unless a finished series of pages had as many hits as its first page announced. */
  void requireAll(long seen, long total) {
    if (seen != total) {
      throw cluster.failure("accounted for " + seen + " of " + total + " documents");
    }
  }

  @Override
  public void close() {
    ObjectNode body = SearchJson.object();
    if (product == ServerProduct.OPENSEARCH) {
      body.putArray(product.pointInTimeKey).add(id);
    } else {
      body.put(product.pointInTimeKey, id);
    }
    cluster.release(product.pointInTimePath, body);
  }

  private static boolean isFromAllShards(JsonNode reply) {
    return reply.at("/_shards/successful").asInt() == reply.at("/_shards/total").asInt(-1)
        && reply.at("/_shards/failed").asInt() == 0;
  }

  private CuboidException missingShards(JsonNode reply) {
    return cluster.failure(
        "had an answer from only "
            + reply.at("/_shards/successful").asInt()
            + " of "
            + reply.at("/_shards/total").asInt()
            + " shards");
  }
}
