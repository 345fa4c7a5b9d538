package io.cuboid.columnar;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The JSON of a {@link Root}. It uses Jackson's streams alone, because starting its object mapper
 * would take longer than all the rest of opening a store.
 */
final class RootJson {
  private static final JsonFactory JSON = new JsonFactory();

  private RootJson() {}

  static byte[] write(Root root) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = JSON.createGenerator(bytes).useDefaultPrettyPrinter()) {
      out.writeStartObject();
      out.writeNumberField("version", root.version());
      out.writeArrayFieldStart("definitions");
      for (DefinitionEntry definition : root.definitions()) {
        write(definition, out);
      }
      out.writeEndArray();
      out.writeArrayFieldStart("tables");
      for (TableEntry table : root.tables()) {
        write(table, out);
      }
      out.writeEndArray();
      out.writeEndObject();
    }
    return bytes.toByteArray();
  }

  private static void write(DefinitionEntry definition, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("kind", definition.kind());
    out.writeStringField("name", definition.name());
    out.writeStringField("sql", definition.sql());
    if (definition.secret() != null) {
      out.writeStringField("secret", definition.secret());
    }
    out.writeEndObject();
  }

  private static void write(TableEntry table, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("name", table.name());
    out.writeArrayFieldStart("columns");
    for (TableEntry.ColumnEntry column : table.columns()) {
      write(column, out);
    }
    out.writeEndArray();
    out.writeNumberField("slots", table.slots());
    out.writeArrayFieldStart("orderBy");
    for (int slot : table.orderBy()) {
      out.writeNumber(slot);
    }
    out.writeEndArray();
    out.writeArrayFieldStart("segments");
    for (SegmentEntry segment : table.segments()) {
      write(segment, out);
    }
    out.writeEndArray();
    out.writeEndObject();
  }

  private static void write(TableEntry.ColumnEntry column, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("name", column.name());
    out.writeNumberField("slot", column.slot());
    out.writeStringField("type", column.type().name());
    out.writeNumberField("precision", column.precision());
    out.writeNumberField("scale", column.scale());
    out.writeBooleanField("nullable", column.nullable());
    if (column.hidden()) {
      out.writeBooleanField("hidden", true);
    }
    out.writeEndObject();
  }

  private static void write(SegmentEntry segment, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("file", segment.file());
    out.writeNumberField("rows", segment.rows());
    out.writeNumberField("bytes", segment.bytes());
    SegmentEntry.Deleted deleted = segment.deleted();
    if (deleted == null) {
      out.writeNullField("deleted");
    } else {
      out.writeObjectFieldStart("deleted");
      out.writeStringField("file", deleted.file());
      out.writeNumberField("rows", deleted.rows());
      out.writeNumberField("checksum", deleted.checksum());
      out.writeEndObject();
    }
    out.writeEndObject();
  }

  static Root read(Path path, byte[] json) throws IOException {
    Fields root;
    try (JsonParser in = JSON.createParser(json)) {
      in.nextToken();
      root = (Fields) value(in);
    }
    StoreFormat.checkVersion(path, root.integer("version"));
    List<DefinitionEntry> definitions = new ArrayList<>();
    for (Fields each : root.list("definitions", Fields.class)) {
      definitions.add(
          new DefinitionEntry(
              each.text("kind"),
              each.text("name"),
              each.text("sql"),
              (String) each.values.get("secret")));
    }
    List<TableEntry> tables = new ArrayList<>();
    for (Fields each : root.list("tables", Fields.class)) {
      tables.add(table(each));
    }
    return new Root(root.integer("version"), definitions, tables);
  }

  private static TableEntry table(Fields table) throws IOException {
    List<TableEntry.ColumnEntry> columns = new ArrayList<>();
    for (Fields column : table.list("columns", Fields.class)) {
      columns.add(
          new TableEntry.ColumnEntry(
              column.text("name"),
              column.integer("slot"),
              Type.Kind.valueOf(column.text("type")),
              column.integer("precision"),
              column.integer("scale"),
              column.get("nullable", Boolean.class),
              Boolean.TRUE.equals(column.values.get("hidden"))));
    }
    List<SegmentEntry> segments = new ArrayList<>();
    for (Fields segment : table.list("segments", Fields.class)) {
      segments.add(
          new SegmentEntry(
              segment.text("file"),
              segment.number("rows"),
              segment.number("bytes"),
              segment.values.get("deleted") instanceof Fields deleted
                  ? new SegmentEntry.Deleted(
                      deleted.text("file"), deleted.number("rows"), deleted.integer("checksum"))
                  : null));
    }
    return new TableEntry(
        table.text("name"),
        columns,
        table.integer("slots"),
        table.list("orderBy", Integer.class),
        segments);
  }

  /** The value at the parser's token, which is no null. */
  private static Object value(JsonParser in) throws IOException {
    JsonToken token = in.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, Object> values = new HashMap<>();
      for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
        if (in.nextToken() != JsonToken.VALUE_NULL) {
          values.put(key, value(in));
        }
      }
      return new Fields(values);
    }
    if (token == JsonToken.START_ARRAY) {
      List<Object> items = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(in));
      }
      return items;
    }
    if (token.isBoolean()) {
      return in.getBooleanValue();
    }
    return token.isNumeric() ? in.getNumberValue() : in.getText();
  }

  /** A JSON object, without its nulls. */
  private record Fields(Map<String, Object> values) {
    <T> T get(String key, Class<T> type) throws IOException {
      Object value = values.get(key);
      if (!type.isInstance(value)) {
        throw new IOException("\"" + key + "\" is missing or of the wrong type");
      }
      return type.cast(value);
    }

    String text(String key) throws IOException {
      return get(key, String.class);
    }

    int integer(String key) throws IOException {
      return get(key, Integer.class);
    }

    long number(String key) throws IOException {
      return get(key, Number.class).longValue();
    }

    <T> List<T> list(String key, Class<T> type) throws IOException {
      List<?> items = get(key, List.class);
      return items.stream().map(type::cast).toList();
    }
  }
}
