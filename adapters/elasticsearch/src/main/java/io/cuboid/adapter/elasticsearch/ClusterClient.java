package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.cuboid.http.HttpResponse;
import io.cuboid.http.RestClient;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.source.SourceDefinition;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Speaks JSON with a cluster, and turns all but a whole, successful reply into an error. */
final class ClusterClient implements AutoCloseable {
  private final RestClient client;

  /** The reply to {@code GET _mapping}, and what kind of server sent it. */
  record MappingReply(JsonNode indices, ServerProduct product) {}

  ClusterClient(SourceDefinition definition) {
    client = new RestClient(definition, "application/json");
  }

  JsonNode lookUp(String path) {
    return parse(client.lookUp(path, Cancellation.current()));
  }

  MappingReply mappings(String indexPath, Cancellation cancellation) {
    HttpResponse<byte[]> response = client.lookUp(indexPath + "/_mapping", cancellation);
    return new MappingReply(parse(response), ServerProduct.of(response));
  }

  /** Sends a request that is safe to repeat. */
  JsonNode post(String path, @Nullable JsonNode body, Cancellation cancellation) {
    return parse(client.post(path, body == null ? null : body.toString(), cancellation));
  }

  void release(String path, JsonNode body) {
    client.release(path, body.toString());
  }

  /** An error as the rest of a sentence that starts with the source. */
  CuboidException failure(String problem) {
    return client.failure(problem);
  }

  @Override
  public void close() {
    client.close();
  }

  private JsonNode parse(HttpResponse<byte[]> response) {
    JsonNode reply;
    try {
      reply = SearchJson.MAPPER.readTree(response.body());
    } catch (IOException e) {
      reply = MissingNode.getInstance();
    }
    if (response.status() != HttpURLConnection.HTTP_OK) {
      if (reply.at("/error/type").asText().equals("index_closed_exception")) {
        throw failure("cannot search the closed index '" + reply.at("/error/index").asText() + "'");
      }
      // The error for an unknown path is plain text.
      Stream<String> reasons =
          Stream.concat(reply.findValues("reason").stream(), Stream.of(reply.path("error")))
              .map(JsonNode::asText);
      throw client.rejection(response.status(), reasons);
    }
    if (!reply.isObject()) {
      throw failure("sent a reply that is cut short or is not JSON");
    }
    return reply;
  }
}
