package io.cuboid.database.planning;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.source.TableFunction;
import java.util.List;
import java.util.Map;

/** {@code native('source', 'SELECT ...')}: the rows of a query in the source's own dialect. */
record NativeQuery(StatementCatalog catalog) implements TableFunction {
  @Override
  public String name() {
    return "native";
  }

  @Override
  public List<String> parameters() {
    return List.of("source", "query");
  }

  @Override
  public SourceTable call(Map<String, String> arguments) {
    catalog.guard().author().requireUnconfined("send a source SQL of its own");
    String source = arguments.get("source");
    String query = arguments.get("query");
    if (source == null || query == null) {
      throw SqlState.INVALID_STATEMENT.error("native takes a source's name and a query");
    }
    return catalog
        .source(source)
        .nativeQuery(query)
        .orElseThrow(
            () ->
                SqlState.NOT_SUPPORTED.error("'" + source + "' has no SQL of its own for native"));
  }
}
