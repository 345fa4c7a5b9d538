package io.cuboid.examples.benchmark.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;

/** A resource of queries, each after a comment that names it and ended by a semicolon. */
final class QueryFile {
  private static final Pattern QUERY = Pattern.compile("-- (.+)\\R([^;]+);");

  private QueryFile() {}

  static List<Suite.Query> read(String resource) throws IOException {
    try (InputStream text = QueryFile.class.getResourceAsStream(resource)) {
      return QUERY
          .matcher(new String(text.readAllBytes(), UTF_8))
          .results()
          .map(query -> new Suite.Query(query.group(1), query.group(2)))
          .toList();
    }
  }
}
