package io.cuboid.server.postgres.catalog;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cuboid.planner.parser.PostgresForm;
import io.cuboid.server.postgres.type.ArrayText;
import io.cuboid.server.postgres.type.PgType;
import io.cuboid.server.postgres.type.TextFormat;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.function.SessionFunction;
import io.cuboid.spi.function.SessionFunction.Arguments;
import io.cuboid.spi.function.SessionFunction.Kind;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions of arrays, which are text, and the others that need no connection. */
final class ArrayFunctions {
  static final int MOST_UNNESTED = 1_000;

  static final List<SessionFunction> ALL =
      List.of(
          plain(
              PostgresForm.REGULAR_EXPRESSION.function(),
              "pattern VARCHAR",
              Type.VARCHAR,
              in -> in.text(0)),
          plain(
              PostgresForm.BITWISE_AND.function(),
              "a TEXT, b TEXT",
              Type.BIGINT,
              in -> (Long) read(in.text(0), PgType.INT8) & (Long) read(in.text(1), PgType.INT8)),
          seeingNulls(
              PostgresForm.ARRAY_OF.function(),
              "[element ANY], ...",
              Type.VARCHAR,
              in -> ArrayText.write(texts(in))),
          seeingNulls(
              PostgresForm.AS_ELEMENT.function(),
              "value ANY",
              Type.VARCHAR,
              in -> ArrayText.element(texts(in).get(0))),
          seeingNulls(
              PostgresForm.TYPED_ARRAY.function(),
              "array VARCHAR, type ANY",
              Type.VARCHAR,
              in -> in.values().get(0)),
          seeingNulls(
              PostgresForm.JOIN_ARRAYS.function(),
              "a VARCHAR, b VARCHAR",
              Type.VARCHAR,
              ArrayFunctions::join),
          seeingNulls(
              PostgresForm.ARRAY_HAS.function(),
              "array VARCHAR, value ANY",
              Type.BOOLEAN,
              ArrayFunctions::has),
          plain(
              PostgresForm.ARRAY_ELEMENT.function(),
              "array VARCHAR, position INTEGER",
              Type.VARCHAR,
              ArrayFunctions::element),
          seeingNulls(
              PostgresForm.UNNESTED_ROWS.function(),
              "array VARCHAR, ...",
              Type.BIGINT,
              ArrayFunctions::longest),
          plain("cardinality", "array VARCHAR", Type.INTEGER, in -> (long) elements(in, 0).size()),
          plain(
              "array_length",
              "array VARCHAR, dimension INTEGER",
              Type.INTEGER,
              ArrayFunctions::length),
          plain(
              "array_upper",
              "array VARCHAR, dimension INTEGER",
              Type.INTEGER,
              ArrayFunctions::length),
          plain(
              "array_to_string",
              "array VARCHAR, separator VARCHAR",
              Type.VARCHAR,
              in ->
                  elements(in, 0).stream()
                      .filter(Objects::nonNull)
                      .collect(Collectors.joining(in.text(1)))),
          seeingNulls("json_build_object", "[part ANY], ...", Type.VARCHAR, ArrayFunctions::json));

  private ArrayFunctions() {}

  static SessionFunction plain(
      String name, String parameters, Type result, SessionFunction.Body body) {
    return new SessionFunction(name, parameters, result, Kind.PLAIN, body);
  }

  static SessionFunction seeingNulls(
      String name, String parameters, Type result, SessionFunction.Body body) {
    return new SessionFunction(name, parameters, result, Kind.SEES_NULLS, body);
  }

  /** An array's elements, or none for NULL. */
  private static List<@Nullable String> elements(Arguments in, int index) {
    return in.values().get(index) == null ? new ArrayList<>() : ArrayText.read(in.text(index));
  }

  private static List<@Nullable String> texts(Arguments in) {
    List<@Nullable String> texts = new ArrayList<>();
    for (Object value : in.values()) {
      texts.add(value == null ? null : TextFormat.write(value, in.types().get(texts.size())));
    }
    return texts;
  }

  private static @Nullable String join(Arguments in) {
    List<@Nullable String> both = elements(in, 0);
    both.addAll(elements(in, 1));
    return in.values().stream().allMatch(Objects::isNull) ? null : ArrayText.write(both);
  }

  private static @Nullable String element(Arguments in) {
    List<@Nullable String> elements = elements(in, 0);
    long position = in.integer(1);
    return position >= 1 && position <= elements.size() ? elements.get((int) position - 1) : null;
  }

  private static @Nullable Long length(Arguments in) {
    long size = elements(in, 0).size();
    return size == 0 || in.integer(1) != 1 ? null : size;
  }

  private static long longest(Arguments in) {
    int longest =
        IntStream.range(0, in.values().size())
            .map(index -> elements(in, index).size())
            .max()
            .orElse(0);
    if (longest > MOST_UNNESTED) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "UNNEST takes arrays of up to " + MOST_UNNESTED + " elements");
    }
    return longest;
  }

  /** Like an OR of equalities, it is NULL where none is true and one is unknown. */
  private static @Nullable Boolean has(Arguments in) {
    Object value = in.values().get(1);
    boolean unknown = in.values().get(0) == null;
    for (String element : elements(in, 0)) {
      if (element == null || value == null) {
        unknown = true;
      } else if (isSame(element, value, in.types().get(1))) {
        return true;
      }
    }
    return unknown ? null : false;
  }

  private static boolean isSame(String element, Object value, Type type) {
    if (type.isExact()) {
      return new BigDecimal(value.toString()).compareTo((BigDecimal) read(element, PgType.NUMERIC))
          == 0;
    }
    Object other = read(element, PgType.of(type));
    return Objects.deepEquals(value, other)
        || (value instanceof Double number && number.doubleValue() == (Double) other);
  }

  private static Object read(String text, PgType type) {
    try {
      return TextFormat.read(text, type);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw SqlState.BAD_CAST.error("'" + text + "' is no " + type.spelling(-1), e);
    }
  }

  private static String json(Arguments in) {
    List<@Nullable String> texts = texts(in);
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (int index = 0; index < texts.size(); index += 2) {
      if (texts.get(index) == null || index + 1 == texts.size()) {
        throw SqlState.BAD_ARGUMENT.error("json_build_object takes pairs of a name and a value");
      }
      Object value = in.values().get(index + 1);
      boolean bare = value instanceof Number || value instanceof Boolean;
      object.putPOJO(texts.get(index), bare ? value : texts.get(index + 1));
    }
    return object.toString();
  }
}
