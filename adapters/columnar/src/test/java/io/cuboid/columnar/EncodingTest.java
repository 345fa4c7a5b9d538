package io.cuboid.columnar;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever encoding the writer picks, the same values come back, mapped or streamed. */
class EncodingTest {
  private static final int ROW_GROUP = 1 << 17;

  private final Random random = new Random(7);
  @TempDir Path folder;

  @Test
  void integersOfEveryWidth() {
    for (int bits = 0; bits <= 64; bits++) {
      long base = bits >= 63 ? 0 : random.nextInt();
      long mask = bits == 0 ? 0 : -1L >>> (64 - bits);
      roundTrip(Type.BIGINT, withNulls(1500, row -> base + (random.nextLong() & mask)));
    }
    roundTrip(
        Type.BIGINT,
        withNulls(900, row -> row % 2 == 0 ? Long.MIN_VALUE + row : Long.MAX_VALUE - row));
  }

  @Test
  void narrowValuesAfterTheDictionaryOverflowed() {
    roundTrip(
        Type.BIGINT,
        withNulls(
            5 * ROW_GROUP + 70,
            row ->
                switch (row / ROW_GROUP) {
                  case 0 -> (long) random.nextInt(40);
                  case 1 -> (long) row;
                  case 2 -> 5L + random.nextInt(4);
                  case 3 -> null;
                  case 4 -> -9L;
                  default -> (long) random.nextInt(200);
                }));
  }

  @Test
  void doublesKeepEveryBit() {
    List<Double> odd =
        Arrays.asList(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, null);
    roundTrip(Type.DOUBLE, odd);
    roundTrip(
        Type.DOUBLE,
        withNulls(3000, row -> row < 6 ? odd.get(row) : (Double) random.nextGaussian()));
  }

  @Test
  void fewRowsOfEveryWidth() {
    for (int bits = 3; bits < 60; bits += 7) {
      long top = 1L << (bits - 1);
      for (int rows = 2; rows < 6; rows++) {
        roundTrip(Type.BIGINT, withNulls(rows, row -> row == 0 ? top : row - 1L));
      }
    }
  }

  @Test
  void doublesWithFewDecimalsAreStoredAsIntegers() {
    assertThat(
            roundTrip(
                Type.DOUBLE, withNulls(3000, row -> (random.nextInt(2_000_000) - 999_999) / 1e4)))
        .isLessThan(3000 * 4);
    for (double odd : new double[] {-0.0, Double.NaN, 1e300, 1e-300, 0.1 + 0.2, 9e14, 0.000_001}) {
      roundTrip(Type.DOUBLE, withNulls(1000, row -> row == 7 ? odd : row / 100.0));
    }
  }

  @Test
  void integersWithACommonDivisor() {
    assertThat(
            roundTrip(
                Type.BIGINT,
                withNulls(3000, row -> 17 + (random.nextInt(60_000) - 30_000) * 1_000_000L)))
        .isLessThan(3000 * 3);
    roundTrip(Type.BIGINT, withNulls(1000, row -> (row - 500L) << 54));
    roundTrip(Type.BIGINT, withNulls(1000, row -> Long.MAX_VALUE - ((long) row << 53)));
  }

  @Test
  void runsOfEqualNumbers() {
    int rows = 2 * ROW_GROUP + 77;
    long[] ids = random.longs(rows).toArray();
    List<Object> runs =
        withNulls(
            rows, row -> row % ROW_GROUP == 0 ? null : (Long) ids[row < ROW_GROUP ? row : row / 9]);
    assertThat(roundTrip(Type.BIGINT, runs)).isLessThan(11 * ROW_GROUP);
    roundTrip(Type.DOUBLE, withNulls(rows, row -> (double) ids[row < ROW_GROUP ? row : row / 9]));
  }

  @Test
  void aLargeDictionaryStoresEachTextOnce() {
    int rows = 3 * ROW_GROUP;
    assertThat(
            roundTrip(
                Type.VARCHAR,
                withNulls(rows, row -> "https://example.org/päge/" + random.nextInt(100_000))))
        .isLessThan(5L * rows);
    roundTrip(Type.VARCHAR, withNulls(400, row -> row % 90 + "long ".repeat(20_000)));
  }

  @Test
  void documents() {
    assertThat(
            roundTrip(
                Type.VARCHAR, withNulls(400, row -> row + "one sentence again. ".repeat(row * 5))))
        .isLessThan(100_000);
  }

  @Test
  void wideDecimals() {
    roundTrip(
        Type.decimal(38, 4),
        withNulls(
            3000,
            row -> {
              BigInteger digits = new BigInteger(random.nextInt(126), random);
              return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), 4);
            }));
  }

  @Test
  void textThatRepeatsAndTextThatSpansPages() {
    roundTrip(
        Type.VARCHAR,
        Arrays.asList("", null, "\0", "\0\0", "a", "a ", "1234567", "12345678", "😀"));
    roundTrip(Type.VARCHAR, withNulls(ROW_GROUP + 500, row -> "näme " + random.nextInt(20_000)));
    roundTrip(
        Type.VARCHAR,
        withNulls(3000, row -> row + "é".repeat(row % 1000 == 1 ? 90_000 : row % 70)));
  }

  @Test
  void manyPagesOfTextWithoutRepeats() {
    roundTrip(Type.VARCHAR, withNulls(60_000, row -> Long.toString(random.nextLong())));
  }

  @Test
  void bytesThatDoNotCompress() {
    roundTrip(
        Type.VARBINARY,
        withNulls(
            2000,
            row -> {
              byte[] bytes = new byte[random.nextInt(300)];
              random.nextBytes(bytes);
              return bytes;
            }));
  }

  @Test
  void noRowsAndOnlyNulls() {
    roundTrip(Type.VARCHAR, List.of());
    roundTrip(Type.VARCHAR, Collections.nCopies(70, null));
    roundTrip(Type.decimal(30, 0), Collections.nCopies(70, null));
  }

  private List<Object> withNulls(int rows, IntFunction<Object> value) {
    return IntStream.range(0, rows)
        .mapToObj(row -> row > 9 && random.nextInt(10) == 0 ? null : value.apply(row))
        .toList();
  }

  /** Returns the bytes that the table takes. */
  private long roundTrip(Type type, List<?> values) {
    Tables.create(new Store(folder), "t", type, values);
    for (boolean external : new boolean[] {false, true}) {
      List<Object> read = Tables.read(new Store(folder).snapshot(), "t", external);
      assertThat(read.toArray()).isEqualTo(values.toArray());
    }
    if (type.equals(Type.BIGINT)) {
      checkStatistics(values, List.of(Statistic.Kind.MIN, Statistic.Kind.MAX));
      checkStatistics(values, List.of(Statistic.Kind.COUNT));
      checkStatistics(values, List.of(Statistic.Kind.SUM, Statistic.Kind.MAX));
    }
    return new Store(folder).snapshot().storedTable("t").orElseThrow().bytes();
  }

  /** Each row group gives these in place of its rows. Only a sum may be declined. */
  private void checkStatistics(List<?> values, List<Statistic.Kind> kinds) {
    List<Statistic> wanted = kinds.stream().map(kind -> new Statistic(kind, 0)).toList();
    try (Splits splits = Tables.open(new Store(folder).snapshot(), "t", false);
        Cursor cursor = splits.cursor()) {
      for (int split = 0; split < splits.count(); split++) {
        cursor.start(split);
        Statistic.Summary summary = cursor.summarize(wanted);
        assertThat(cursor.next() == null).isEqualTo(summary != null);
        if (summary == null) {
          assertThat(kinds).contains(Statistic.Kind.SUM);
          continue;
        }
        List<?> rows =
            values.subList(split * ROW_GROUP, Math.min(values.size(), (split + 1) * ROW_GROUP));
        assertThat(summary.rows()).isEqualTo(rows.size());
        assertThat(summary.values().columns().stream().map(column -> column.get(0)).toList())
            .isEqualTo(kinds.stream().map(kind -> statistic(kind, rows)).toList());
      }
    }
  }

  private static Object statistic(Statistic.Kind kind, List<?> rows) {
    Stream<Long> values = rows.stream().filter(Objects::nonNull).map(Long.class::cast);
    return switch (kind) {
      case ROWS, COUNT -> values.count();
      case SUM -> values.map(BigDecimal::valueOf).reduce(BigDecimal.ZERO, BigDecimal::add);
      case MIN -> values.min(Long::compare).orElse(null);
      case MAX -> values.max(Long::compare).orElse(null);
    };
  }
}
