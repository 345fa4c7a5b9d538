package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pages through a composite aggregation, which unlike {@code terms} is exact and complete. */
final class BucketPages implements RowPages {
  private static final int PAGE_BUCKETS = 10_000;
  private static final String GROUPS = "groups";
  private static final String COUNT = "value_count";
  private static final Map<ChronoUnit, String> INTERVALS =
      Map.of(
          ChronoUnit.YEARS,
          "1y",
          ChronoUnit.MONTHS,
          "1M",
          ChronoUnit.DAYS,
          "1d",
          ChronoUnit.HOURS,
          "1h");

  private final IndexTable index;
  private final List<IndexField> fields;
  private final CompositeAggregation grouping;
  private final PointInTime view;
  private final ObjectNode request;
  private long total = -1;
  private long seen;
  private boolean ended;

  BucketPages(
      IndexTable index,
      List<IndexField> fields,
      CompositeAggregation grouping,
      ObjectNode query,
      PointInTime view) {
    this.index = index;
    this.fields = fields;
    this.grouping = grouping;
    this.view = view;
    request = request(index, fields, grouping, query);
  }

  static ObjectNode request(
      IndexTable index, List<IndexField> fields, CompositeAggregation grouping, ObjectNode query) {
    ObjectNode metrics = SearchJson.object();
    for (FieldAggregate measure : grouping.measures()) {
      if (measure.metric()) {
        // The count tells a sum of nothing from a sum of 0.
        for (String kind : List.of(measure.aggregation(), COUNT)) {
          metrics.set(
              measure.nameOf(kind),
              SearchJson.onField(kind, fields.get(measure.column()).indexed()));
        }
      }
    }
    ObjectNode request =
        SearchJson.object().put("size", 0).put("track_total_hits", true).set("query", query);
    ObjectNode parent = request;
    if (!grouping.sources().isEmpty()) {
      parent = request.putObject("aggs").putObject(GROUPS);
      ArrayNode sources =
          parent.putObject("composite").put("size", PAGE_BUCKETS).putArray("sources");
      grouping
          .sources()
          .forEach(
              (column, unit) ->
                  sources
                      .addObject()
                      .set("key_" + column, source(index, fields.get(column), unit)));
    }
    if (!metrics.isEmpty()) {
      parent.set("aggs", metrics);
    }
    return request;
  }

  private static ObjectNode source(IndexTable index, IndexField field, ChronoUnit unit) {
    ObjectNode source =
        SearchJson.object().put("field", field.indexed()).put("missing_bucket", true);
    return unit == CompositeAggregation.WHOLE
        ? SearchJson.object("terms", source)
        : SearchJson.object(
            "date_histogram",
            source
                .put("calendar_interval", INTERVALS.get(unit))
                .put("time_zone", index.source().zone().getId()));
  }

  @Override
  public @Nullable List<SearchRow> next() {
    if (ended) {
      return null;
    }
    JsonNode reply = view.search(request);
    if (total < 0) {
      total = view.total(reply);
      request.put("track_total_hits", false);
    }
    JsonNode aggregations = reply.path("aggregations");
    ended = total == 0 || grouping.sources().isEmpty();
    if (ended) {
      return total == 0 ? null : List.of(row(aggregations, total));
    }
    JsonNode groups = view.part(aggregations, GROUPS);
    List<SearchRow> rows =
        groups
            .path("buckets")
            .valueStream()
            .map(bucket -> row(bucket, bucket.path("doc_count").asLong()))
            .toList();
    seen += rows.stream().mapToLong(SearchRow::documents).sum();
    ended = seen >= total || rows.isEmpty();
    if (ended) {
      view.requireAll(seen, total);
    } else {
      request
          .withObject("/aggs/" + GROUPS + "/composite")
          .set("after", view.part(groups, "after_key"));
    }
    return rows;
  }

  private SearchRow row(JsonNode bucket, long documents) {
    @Nullable Object[] values = new Object[fields.size()];
    for (int column : grouping.sources().keySet()) {
      values[column] =
          index.decode(fields.get(column), view.part(bucket.path("key"), "key_" + column));
    }
    return new SearchRow(
        values,
        documents,
        grouping.measures().stream().map(measure -> metric(bucket, measure)).toList());
  }

  private SearchRow.Metric metric(JsonNode bucket, FieldAggregate measure) {
    long count =
        measure.metric() ? view.part(bucket, measure.nameOf(COUNT)).path("value").asLong() : 0;
    if (count == 0 || measure.aggregation().equals(COUNT)) {
      return new SearchRow.Metric(count == 0 ? null : count, count);
    }
    JsonNode value = view.part(bucket, measure.nameOf(measure.aggregation())).path("value");
    IndexField field = fields.get(measure.column());
    // A sum of floats is a double.
    return new SearchRow.Metric(
        field.type().isFloating() ? (Object) value.asDouble() : index.decode(field, value), count);
  }
}
