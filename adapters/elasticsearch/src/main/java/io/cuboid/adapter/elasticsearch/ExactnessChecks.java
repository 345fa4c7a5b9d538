package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Checks that a pushdown will be exact, by asking the documents what no mapping tells: whether doc
 * values lack some texts, whether a field holds arrays, whether buckets count documents, and
 * whether doubles can carry a metric.
 */
final class ExactnessChecks {
  private static final double EXACT_IN_A_DOUBLE = 0x1p53;

  private static final String WEIGHT = "weight";

  private final IndexTable index;
  private final List<IndexField> fields;

  /**
   * A magnitude that a column's integers must stay under: each alone, or if {@code summed}, all.
   */
  record Bound(int column, double limit, boolean summed) {}

  ExactnessChecks(IndexTable index, List<IndexField> fields) {
    this.index = index;
    this.fields = fields;
  }

  /** Counts, in the whole table, the documents whose text is missing from the doc values. */
  Optional<ObjectNode> gapsRequest(List<Integer> columns) {
    ObjectNode aggregations = SearchJson.object();
    for (int column : columns) {
      IndexField field = fields.get(column);
      if (!field.is(IndexField.Trait.COMPLETE)) {
        aggregations.set("gaps_" + column, SearchJson.object("filter", signsOfGaps(field)));
      }
    }
    return request(SearchJson.matchAll(), aggregations);
  }

  private ObjectNode signsOfGaps(IndexField field) {
    ObjectNode ignored =
        SearchJson.object("term", SearchJson.object().put("_ignored", field.indexed()));
    ObjectNode absent = SearchJson.not(SearchJson.onField("exists", field.indexed()));
    if (!field.indexed().equals(field.path())) {
      return SearchJson.anyOf(
          List.of(
              ignored,
              SearchJson.allOf(List.of(SearchJson.onField("exists", field.path()), absent))));
    }
    // Without a record in _ignored, a text that was dropped looks like a missing one.
    return index.product().recordsLongTexts() ? ignored : absent;
  }

  /** The fields, with those that have gaps to be read from the documents instead. */
  List<IndexField> withoutGaps(List<Integer> columns, PointInTime view) {
    List<IndexField> readable = new ArrayList<>(fields);
    gapsRequest(columns)
        .map(view::search)
        .ifPresent(
            reply ->
                columns.stream()
                    .filter(column -> !fields.get(column).is(IndexField.Trait.COMPLETE))
                    .filter(column -> number(view, reply, "gaps_" + column, "doc_count") > 0)
                    .forEach(column -> readable.set(column, fields.get(column).fromSource())));
    return readable;
  }

  /** Counts each column's values and the documents that have one, and bounds the integers. */
  Optional<ObjectNode> valuesRequest(ObjectNode query, List<Integer> columns, List<Bound> bounds) {
    ObjectNode aggregations = SearchJson.object();
    for (int column : columns) {
      String field = fields.get(column).indexed();
      aggregations.set("values_" + column, SearchJson.onField("value_count", field));
      aggregations.set(
          "holders_" + column, SearchJson.object("filter", SearchJson.onField("exists", field)));
    }
    for (Bound bound : bounds) {
      for (String end : List.of("min", "max")) {
        aggregations.set(
            end + "_" + bound.column(),
            SearchJson.onField(end, fields.get(bound.column()).indexed()));
      }
    }
    if (!aggregations.isEmpty()) {
      aggregations.set(WEIGHT, SearchJson.object("filter", SearchJson.matchAll()));
    }
    return request(query, aggregations).map(request -> request.put("track_total_hits", true));
  }

  /** Refuses arrays in the columns, and says whether the server can aggregate and sort them. */
  boolean valuesAreExact(
      ObjectNode query, List<Integer> columns, List<Bound> bounds, PointInTime view) {
    JsonNode reply =
        valuesRequest(query, columns, bounds).map(view::search).orElse(SearchJson.object());
    // A bucket counts a document as often as its _doc_count says. A total of hits does not.
    boolean weighted =
        !reply.isEmpty() && number(view, reply, WEIGHT, "doc_count") != (double) view.total(reply);
    for (int column : columns) {
      double holders =
          weighted
              ? (double) holders(query, column, view)
              : number(view, reply, "holders_" + column, "doc_count");
      if (number(view, reply, "values_" + column, "value") > holders) {
        throw index.holdsArrays(fields.get(column));
      }
    }
    for (Bound bound : bounds) {
      double magnitude =
          Math.max(
              -number(view, reply, "min_" + bound.column(), "value"),
              number(view, reply, "max_" + bound.column(), "value"));
      double terms = bound.summed() ? number(view, reply, "values_" + bound.column(), "value") : 1;
      if (magnitude * terms >= bound.limit()) {
        return false;
      }
    }
    return !weighted;
  }

  private long holders(ObjectNode query, int column, PointInTime view) {
    ObjectNode holding =
        SearchJson.allOf(
            List.of(query, SearchJson.onField("exists", fields.get(column).indexed())));
    return view.total(
        view.search(
            SearchJson.object()
                .put("size", 0)
                .put("track_total_hits", true)
                .set("query", holding)));
  }

  /**
   * The bounds that keep these aggregates exact, given that the server computes every metric in
   * doubles.
   */
  List<Bound> boundsFor(List<FieldAggregate> measures) {
    return measures.stream()
        .filter(measure -> measure.metric() && !measure.call().function().equals("count"))
        .filter(measure -> fields.get(measure.column()).type().isInteger())
        .map(
            measure ->
                new Bound(measure.column(), EXACT_IN_A_DOUBLE, measure.aggregation().equals("sum")))
        .toList();
  }

  private static Optional<ObjectNode> request(ObjectNode query, ObjectNode aggregations) {
    ObjectNode request = SearchJson.object().put("size", 0).set("query", query);
    return aggregations.isEmpty()
        ? Optional.empty()
        : Optional.of(request.set("aggs", aggregations));
  }

  private static double number(PointInTime view, JsonNode reply, String aggregation, String key) {
    return view.part(reply.path("aggregations"), aggregation).path(key).asDouble();
  }
}
