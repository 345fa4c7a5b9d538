package io.cuboid.jdbc.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * Writes and reads messages. Each side writes maps and reads records of the fields that it needs:
 * Avatica's own message classes have no room for more fields, and load the classes that a message
 * names.
 */
public final class AvaticaJson {
  /** The most that a server reads of one request. */
  public static final int MAX_REQUEST_BYTES = 32 << 20;

  /** The version of the fields that Cuboid adds, which a client asks for as it connects. */
  public static final int EXTENSIONS = 1;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          // A value arrives as its text, which keeps every digit until its type is known.
          .addModule(new SimpleModule().addDeserializer(Object.class, StringDeserializer.instance))
          .build();

  private AvaticaJson() {}

  public static byte[] write(Object message) {
    try {
      return MAPPER.writeValueAsBytes(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T read(InputStream in, Class<T> type) throws IOException {
    T message = MAPPER.readValue(in, type);
    if (message == null) {
      throw new JsonParseException("The message is null");
    }
    return message;
  }
}
