package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One or more indices read as a table. */
final class IndexTable implements SourceTable {
  private final ElasticsearchSource source;
  private final String qualifiedName;
  private final String path;
  private final ServerProduct product;
  private final List<IndexField> fields;
  private volatile long documents = -1;

  IndexTable(
      ElasticsearchSource source,
      String qualifiedName,
      String path,
      ClusterClient.MappingReply mapped) {
    this.source = source;
    this.qualifiedName = qualifiedName;
    this.path = path;
    product = mapped.product();
    fields = Mappings.fields(mapped);
  }

  @Override
  public ElasticsearchSource source() {
    return source;
  }

  @Override
  public String qualifiedName() {
    return qualifiedName;
  }

  @Override
  public List<Column> columns() {
    return fields.stream().map(field -> new Column(field.name(), field.type())).toList();
  }

  @Override
  public OptionalLong estimatedRows() {
    if (documents < 0) {
      documents = source.cluster().lookUp(path + "/_count").path("count").asLong();
    }
    return OptionalLong.of(documents);
  }

  /** The path that its URLs start with, after the cluster's address. */
  String path() {
    return path;
  }

  ServerProduct product() {
    return product;
  }

  List<IndexField> fields() {
    return fields;
  }

  /** The value that a reply holds for a field, as {@link Values} describes it. */
  @Nullable Object decode(IndexField field, JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return null;
    }
    return switch (field.type().kind()) {
      case VARCHAR -> value.isContainerNode() ? value.toString() : value.asText();
      case BOOLEAN -> value.asBoolean();
      case DECIMAL -> new BigDecimal(value.asText());
      case REAL -> (double) (float) value.asDouble();
      case DOUBLE -> value.asDouble();
      case TIMESTAMP -> timestamp(field, value);
      default -> value.asLong();
    };
  }

  CuboidException holdsArrays(IndexField field) {
    return error(SqlState.BAD_DATA, field, "holds several values in one document");
  }

  /** An error about a field, as the rest of a sentence that starts with it. */
  CuboidException error(SqlState state, IndexField field, String problem) {
    return state.error("The field '" + field.name() + "' of " + qualifiedName + " " + problem);
  }

  private LocalDateTime timestamp(IndexField field, JsonNode value) {
    try {
      Instant instant =
          value.isNumber() ? Instant.ofEpochMilli(value.asLong()) : Instant.parse(value.asText());
      LocalDateTime local = LocalDateTime.ofInstant(instant, source.zone());
      return (LocalDateTime) Values.fromLong(Values.toLong(local, Type.TIMESTAMP), Type.TIMESTAMP);
    } catch (DateTimeException | ArithmeticException e) {
      throw error(SqlState.OUT_OF_RANGE, field, "holds " + value + ", which is no TIMESTAMP");
    }
  }
}
