package io.cuboid.wide.work;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.Optional;

/** The JSON of records, whose keys are their components' names. */
public final class RecordJson {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private RecordJson() {}

  public static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Empty if the text is not JSON of that class. */
  public static <T> Optional<T> read(String text, Class<T> shape) {
    try {
      return Optional.ofNullable(MAPPER.readValue(text, shape));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }
}
