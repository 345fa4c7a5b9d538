package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import io.cuboid.spi.type.Type;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes columns of the mappings of the indices behind a table. */
final class Mappings {
  private static final Map<String, Type> TYPES =
      Map.ofEntries(
          Map.entry("boolean", Type.BOOLEAN),
          Map.entry("byte", Type.TINYINT),
          Map.entry("short", Type.SMALLINT),
          Map.entry("integer", Type.INTEGER),
          Map.entry("long", Type.BIGINT),
          Map.entry("unsigned_long", Type.decimal(20, 0)),
          Map.entry("half_float", Type.REAL),
          Map.entry("float", Type.REAL),
          Map.entry("double", Type.DOUBLE),
          Map.entry("scaled_float", Type.DOUBLE),
          Map.entry("date", Type.TIMESTAMP),
          Map.entry("date_nanos", Type.TIMESTAMP),
          Map.entry("keyword", Type.VARCHAR),
          Map.entry("constant_keyword", Type.VARCHAR),
          Map.entry("ip", Type.VARCHAR));
  private static final Set<String> TEXTS =
      Set.of("text", "match_only_text", "search_as_you_type", "wildcard", "version", "binary");

  /**
   * The field types that can be filtered on the server. It compares other types with a constant in
   * ways of its own.
   */
  private static final Set<String> FILTERABLE =
      Set.of(
          "boolean",
          "byte",
          "short",
          "integer",
          "long",
          "float",
          "double",
          "date",
          "date_nanos",
          "keyword");

  private static final Set<String> ONLY_GROUPABLE = Set.of("half_float", "ip");

  private final String index;
  private final JsonNode source;
  private final Set<String> copyTargets;
  private final ServerProduct product;
  private final Map<String, JsonNode> leaves = new LinkedHashMap<>();

  private Mappings(String index, JsonNode mapping, ServerProduct product) {
    this.index = index;
    copyTargets =
        mapping.path("properties").findValues("copy_to").stream()
            .flatMap(JsonNode::valueStream)
            .map(JsonNode::asText)
            .collect(Collectors.toSet());
    this.product = product;
    source = mapping.path("_source");
    collect("", mapping);
    mapping.path("runtime").forEachEntry(this::addRuntimeField);
  }

  /** The fields of all the indices, by name. */
  static List<IndexField> fields(ClusterClient.MappingReply mapped) {
    NavigableMap<String, IndexField> fields = new TreeMap<>();
    for (Map.Entry<String, JsonNode> index : mapped.indices().properties()) {
      Mappings mappings =
          new Mappings(index.getKey(), index.getValue().path("mappings"), mapped.product());
      mappings
          .leaves
          .keySet()
          .forEach(name -> fields.merge(name, mappings.field(name), FieldMerge::of));
    }
    // Where another index has an object of that name, `exists` asks about the object's fields.
    return fields.values().stream()
        .map(
            field ->
                fields.subMap(field.name() + ".", field.name() + "/").isEmpty()
                    ? field
                    : field.without(IndexField.Trait.FILTERABLE, IndexField.Trait.GROUPABLE))
        .toList();
  }

  private void collect(String prefix, JsonNode object) {
    for (Map.Entry<String, JsonNode> property : object.path("properties").properties()) {
      JsonNode mapping = property.getValue();
      if (List.of("", "object", "passthrough").contains(kind(mapping))
          && mapping.path("enabled").asBoolean(true)) {
        collect(prefix + property.getKey() + ".", mapping);
      } else {
        leaves.put(prefix + property.getKey(), mapping);
      }
    }
  }

  /** A runtime field hides a mapped field of its name, and has doc values but no index. */
  private void addRuntimeField(String name, JsonNode definition) {
    if (TYPES.containsKey(kind(definition))) {
      leaves.put(name, SearchJson.object().put("type", kind(definition)).put("index", false));
    }
  }

  private IndexField field(String name) {
    JsonNode declared = Objects.requireNonNull(leaves.get(name));
    String path = kind(declared).equals("alias") ? declared.path("path").asText() : name;
    JsonNode mapping = leaves.getOrDefault(path, declared);
    if (hasOwnValues(mapping)) {
      return fromDocValues(name, path, path, mapping);
    }
    if (kind(mapping).equals("text") && isIndexed(mapping)) {
      for (Map.Entry<String, JsonNode> twin : mapping.path("fields").properties()) {
        if (kind(twin.getValue()).equals("keyword") && hasOwnValues(twin.getValue())) {
          return fromDocValues(name, path + "." + twin.getKey(), path, twin.getValue());
        }
      }
    }
    Type type = TYPES.getOrDefault(kind(mapping), Type.VARCHAR);
    boolean text = TEXTS.contains(kind(mapping)) || TYPES.containsKey(kind(mapping));
    IndexField.Access access =
        !type.equals(Type.VARCHAR)
            ? IndexField.Access.FIELDS
            : text ? IndexField.Access.SOURCE : IndexField.Access.JSON;
    return new IndexField(
        name,
        type,
        access,
        path,
        path,
        traits(path, Set.of(IndexField.Trait.COMPLETE)),
        nullValues(mapping),
        null);
  }

  private IndexField fromDocValues(String name, String indexed, String path, JsonNode mapping) {
    String kind = kind(mapping);
    Set<IndexField.Trait> traits = new HashSet<>();
    if (FILTERABLE.contains(kind) && isIndexed(mapping)) {
      traits.add(IndexField.Trait.FILTERABLE);
    }
    if (FILTERABLE.contains(kind) || ONLY_GROUPABLE.contains(kind)) {
      traits.add(IndexField.Trait.GROUPABLE);
    }
    if (!kind.equals("date_nanos")) {
      traits.add(IndexField.Trait.COARSE);
    }
    // Elasticsearch can also take ignore_above from a setting, which no mapping shows.
    boolean dropsLongTexts =
        mapping.has("ignore_above") || (kind.equals("keyword") && product.recordsLongTexts());
    // A keyword sub-field also lacks the documents indexed before it was added to the mapping.
    if (indexed.equals(path) && !dropsLongTexts) {
      traits.add(IndexField.Trait.COMPLETE);
    }
    Type type = TYPES.getOrDefault(kind, Type.VARCHAR);
    return new IndexField(
        name,
        type,
        IndexField.Access.DOC_VALUES,
        indexed,
        path,
        traits(path, traits),
        nullValues(mapping),
        null);
  }

  /**
   * The mapping's {@code null_value}, which the server applies to doc values and to parsed fields,
   * but not to {@code _source}.
   */
  private Map<String, String> nullValues(JsonNode mapping) {
    JsonNode value = mapping.path("null_value");
    return value.isTextual() ? Map.of(index, value.asText()) : Map.of();
  }

  private Set<IndexField.Trait> traits(String path, Set<IndexField.Trait> ofItsType) {
    return Stream.concat(
            ofItsType.stream(), Stream.of(IndexField.Trait.KEPT).filter(kept -> isKept(path)))
        .collect(Collectors.toUnmodifiableSet());
  }

  private boolean isKept(String path) {
    JsonNode includes = source.path("includes");
    return source.path("enabled").asBoolean(true)
        && !copyTargets.contains(path)
        && (includes.isEmpty() || covers(includes, path))
        && !covers(source.path("excludes"), path);
  }

  /** Whether one of the patterns names the path or an object above it. */
  private static boolean covers(JsonNode patterns, String path) {
    return patterns
        .valueStream()
        .map(pattern -> Pattern.quote(pattern.asText()).replace("*", "\\E.*\\Q") + "(\\..*)?")
        .anyMatch(path::matches);
  }

  /** A normalizer stores another text than the document's. */
  private static boolean hasOwnValues(JsonNode mapping) {
    return TYPES.containsKey(kind(mapping))
        && mapping.path("doc_values").asBoolean(true)
        && !mapping.has("normalizer");
  }

  private static boolean isIndexed(JsonNode mapping) {
    return mapping.path("index").asBoolean(true);
  }

  private static String kind(JsonNode mapping) {
    return mapping.path("type").asText();
  }
}
