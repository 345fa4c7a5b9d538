package io.cuboid.planner.olap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.spi.error.CuboidException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OlapRequestTest {
  private static OlapRequest.Slice slice(String members) {
    return OlapRequest.parse("{slice: {dim: 'd', " + members + "}}").slices().get(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"group\": [\"a\", \"b\"]}",
        "{group: ['a', 'b',],}",
        "{group: ['\\u0061'，{dim: 'b'}]}",
        "\r\n{ group\n:\t['a' , \"b\"] }\n"
      })
  void strictAndLenientJsonMeanTheSame(String text) {
    assertThat(OlapRequest.parse(text).groups())
        .extracting(group -> group.dimension().value())
        .containsExactly("a", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[1, 9] | true | true",
        "[1, ] | true | false",
        "[, 9] | false | true",
        "[null, 9] | false | true",
        "[1, 9, ] | true | true"
      })
  void eitherEndOfAnIntervalMayBeOpen(String ends, boolean low, boolean high) {
    OlapRequest.Interval interval = (OlapRequest.Interval) slice("interval: " + ends);
    assertThat(interval.low().isPresent()).isEqualTo(low);
    assertThat(interval.high().isPresent()).isEqualTo(high);
  }

  @Test
  void numbersKeepTheirDigitsAndCallsTheirPlace() {
    assertThat(((OlapRequest.OneOf) slice("value: [\n1.50,\n  NOW('-7d')]")).values())
        .containsExactly(
            new JsonValue.Numeral(new RequestLocation(2, 1), "1.50"),
            new JsonValue.Call(new RequestLocation(3, 3), "now", "-7d"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {group: region}            | 9  | text needs quotes
      {group: 'a}                | 9  | this quote is never closed
      {group: 'a', group: 'b'}   | 14 | the key 'group' is repeated
      {groups: 'a'}              | 2  | a request has no key 'groups'
      {group: ['a',, 'b']}       | 14 | a value is missing before this comma
      {group: 'a'} x             | 14 | expected the end of the request
      {limit: -1}                | 9  | 'limit' must be a whole number
      {aggregate: {func: 'sum'}} | 13 | 'sum' needs a column
      """)
  void anErrorNamesItsCauseAndColumn(String text, int column, String cause) {
    assertThatThrownBy(() -> OlapRequest.parse(text))
        .isInstanceOf(CuboidException.class)
        .hasMessageContaining(cause)
        .message()
        .containsPattern("column " + column + "\\b");
  }

  @Test
  void deepNestingIsRefusedBeforeTheStackOverflows() {
    assertThatThrownBy(() -> OlapRequest.parse("[".repeat(100_000)))
        .isInstanceOf(CuboidException.class)
        .hasMessageContaining("nest more than 32 deep");
  }
}
