package io.cuboid.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An array of objects, one a line. Numbers keep every digit. */
record JsonOutput(Writer out) implements OutputFormat {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .build();

  /** JSON has no such numbers, so they go as text. */
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  @Override
  public long write(ResultSet result) throws SQLException, IOException {
    List<ColumnHeader> headings = ColumnHeader.of(result);
    List<String> keys = keys(headings);
    long rows = 0;
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeRaw("[");
      for (; result.next(); rows++) {
        json.writeRaw(rows == 0 ? "\n" : ",\n");
        json.writeStartObject();
        for (int at = 0; at < headings.size(); at++) {
          json.writeFieldName(keys.get(at));
          writeValue(json, headings.get(at), result.getString(at + 1));
        }
        json.writeEndObject();
      }
      json.writeRaw(rows == 0 ? "]\n" : "\n]\n");
    }
    return rows;
  }

  private static void writeValue(JsonGenerator json, ColumnHeader heading, @Nullable String value)
      throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (heading.type() == Types.BOOLEAN) {
      json.writeBoolean(Boolean.parseBoolean(value));
    } else if (heading.isNumber() && !NOT_FINITE.contains(value)) {
      json.writeNumber(value);
    } else {
      json.writeString(value);
    }
  }

  /** Readers keep only one of two equal keys, so a label that repeats gets a number. */
  private static List<String> keys(List<ColumnHeader> headings) {
    Set<String> labels = headings.stream().map(ColumnHeader::label).collect(Collectors.toSet());
    Set<String> taken = new HashSet<>();
    List<String> keys = new ArrayList<>();
    for (ColumnHeader heading : headings) {
      String key = heading.label();
      for (int n = 2; taken.contains(key) || (n > 2 && labels.contains(key)); n++) {
        key = heading.label() + "_" + n;
      }
      taken.add(key);
      keys.add(key);
    }
    return keys;
  }
}
