package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pages through the matching documents in the order that they are stored in, unless one page in
 * another order is all that is wanted.
 */
final class DocumentPages implements RowPages {
  static final int PAGE_DOCUMENTS = 5000;

  private static final int MAX_DOC_VALUE_FIELDS = 100;

  private final IndexTable index;
  private final List<IndexField> fields;
  private final List<List<Integer>> portions;
  private final List<ObjectNode> requests;
  private final PointInTime view;
  private final long limit;
  private long total = -1;
  private long seen;

  /** Reads the {@code columns} of at least {@code limit} documents, if there are that many. */
  DocumentPages(
      IndexTable index,
      List<IndexField> fields,
      List<Integer> columns,
      ObjectNode query,
      List<ObjectNode> sort,
      long limit,
      PointInTime view) {
    this.index = index;
    this.fields = fields;
    this.view = view;
    this.limit = limit;
    portions = portions(columns);
    requests = requests(index, fields, columns, query, sort, limit);
    for (int column : columns) {
      IndexField field = fields.get(column);
      if (field.access() != IndexField.Access.DOC_VALUES && !field.is(IndexField.Trait.KEPT)) {
        throw index.error(
            SqlState.NOT_SUPPORTED,
            field,
            "is kept whole neither in doc values nor in _source, which lacks what is excluded or comes by copy_to");
      }
    }
  }

  /** The requests for the first page: several, when one cannot name all the fields. */
  static List<ObjectNode> requests(
      IndexTable index,
      List<IndexField> fields,
      List<Integer> columns,
      ObjectNode query,
      List<ObjectNode> sort,
      long limit) {
    List<ObjectNode> requests = new ArrayList<>();
    for (List<Integer> portion : portions(columns)) {
      ObjectNode request =
          SearchJson.object()
              .put("size", Math.min(PAGE_DOCUMENTS, limit))
              .put("track_total_hits", true);
      request.set("query", query);
      request.putArray("sort").addAll(sort).add(index.product().storedOrder);
      portion.forEach(column -> ask(request, fields.get(column)));
      if (!request.has("_source") && !request.has("fields") && portion.size() == columns.size()) {
        // Spares the server unpacking each document, only to learn its id.
        request.put("stored_fields", "_none_");
      }
      requests.add(request.has("_source") ? request : request.put("_source", false));
    }
    return requests;
  }

  private static List<List<Integer>> portions(List<Integer> columns) {
    return IntStream.iterate(
            0, from -> from == 0 || from < columns.size(), from -> from + MAX_DOC_VALUE_FIELDS)
        .mapToObj(
            from -> columns.subList(from, Math.min(columns.size(), from + MAX_DOC_VALUE_FIELDS)))
        .toList();
  }

  private static void ask(ObjectNode request, IndexField field) {
    if (field.access() == IndexField.Access.SOURCE || field.access() == IndexField.Access.JSON) {
      request.withArrayProperty("_source").add(field.path());
      return;
    }
    String list = field.access() == IndexField.Access.DOC_VALUES ? "docvalue_fields" : "fields";
    ArrayNode entries = request.withArrayProperty(list);
    // Asked for twice, as through a field alias, a value would come back as an array.
    if (!entries.findValuesAsText("field").contains(field.indexed())) {
      ObjectNode entry = entries.addObject().put("field", field.indexed());
      if (field.type().equals(Type.TIMESTAMP)) {
        entry.put("format", "strict_date_optional_time_nanos");
      }
    }
  }

  @Override
  public @Nullable List<SearchRow> next() {
    if (seen == total || seen >= limit) {
      return null;
    }
    List<JsonNode> replies = requests.stream().map(view::search).toList();
    total = total < 0 ? view.total(replies.get(0)) : total;
    JsonNode hits = replies.get(0).at("/hits/hits");
    List<SearchRow> rows = new ArrayList<>();
    for (int at = 0, count = usable(hits); at < count; at++) {
      SearchRow row = new SearchRow(new Object[fields.size()]);
      for (int portion = 0; portion < portions.size(); portion++) {
        JsonNode hit = replies.get(portion).path("hits").path("hits").path(at);
        if (portion > 0 && !identity(hit).equals(identity(hits.get(at)))) {
          throw index.source().cluster().failure("sent the same page in two different orders");
        }
        for (int column : portions.get(portion)) {
          row.values()[column] = value(hit, fields.get(column));
        }
      }
      rows.add(row);
    }
    for (ObjectNode request : requests) {
      request
          .put("track_total_hits", false)
          .set("search_after", hits.path(rows.size() - 1).path("sort"));
    }
    seen += rows.size();
    if (rows.isEmpty() || seen > total) {
      view.requireAll(seen, total);
    }
    return rows;
  }

  /**
   * How many hits of a page can be used. The next page starts past all that tie with the last row,
   * so a tie that this page may have cut short is left to it whole. A scroll would need no such
   * care, but could not share the point in time with the checks, nor repeat a request.
   */
  private int usable(JsonNode hits) {
    int count = hits.size();
    if (index.product().hasTies()
        && count == PAGE_DOCUMENTS
        && seen + count < Math.min(total, limit)) {
      JsonNode last = hits.path(count - 1).path("sort");
      while (count > 0 && hits.get(count - 1).path("sort").equals(last)) {
        count--;
      }
    }
    return count;
  }

  private static List<JsonNode> identity(JsonNode hit) {
    return List.of(hit.path("_index"), hit.path("_id"));
  }

  private @Nullable Object value(JsonNode hit, IndexField field) {
    if (field.access() == IndexField.Access.DOC_VALUES
        || field.access() == IndexField.Access.FIELDS) {
      JsonNode values = hit.path("fields").path(field.indexed());
      if (values.size() > 1) {
        throw index.holdsArrays(field);
      }
      return index.decode(field, values.path(0));
    }
    boolean whole = field.access() == IndexField.Access.JSON;
    String nullValue = whole ? null : field.nullValues().get(hit.path("_index").asText());
    // Doc values of text hold each element once, and so must this.
    List<JsonNode> values =
        find(hit.path("_source"), field.path(), whole)
            .flatMap(
                value ->
                    value.isNull()
                        ? Stream.ofNullable(nullValue).map(TextNode::new)
                        : Stream.of(value))
            .distinct()
            .toList();
    if (values.size() > 1) {
      throw index.holdsArrays(field);
    }
    return values.isEmpty() ? null : index.decode(field, values.get(0));
  }

  /** The values at a dotted path, which a document may spell with objects, dotted keys or both. */
  private static Stream<JsonNode> find(JsonNode node, String path, boolean whole) {
    if (node.isArray() && !(whole && path.isEmpty())) {
      return node.valueStream().flatMap(element -> find(element, path, whole));
    }
    if (path.isEmpty()) {
      return Stream.of(node);
    }
    return node.propertyStream()
        .filter(property -> (path + ".").startsWith(property.getKey() + "."))
        .flatMap(
            property ->
                find(
                    property.getValue(),
                    path.substring(Math.min(path.length(), property.getKey().length() + 1)),
                    whole));
  }
}
