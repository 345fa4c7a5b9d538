package io.cuboid.adapter.csv.total;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How often random tables are taken to hold totals, with and without any. */
class TotalFinderTest {
  private static final List<String> LABELS =
      List.of("Oslo", "Rome", "Bern", "Lima", "Kyiv", "Pune", "Graz", "York", "New York", "Zürich");

  /** Counts, flags, round sums, prices, bookings of either sign, long tails, and a few values. */
  private static final List<ToDoubleFunction<Random>> KINDS =
      List.of(
          random -> 1 + random.nextInt(9),
          random -> random.nextInt(2),
          random -> new double[] {19.99, -19.99, 249.5, -249.5, 5.01}[random.nextInt(5)],
          random -> new double[] {1e300, -1e300, 0.1, 9e18, -9e18, 1}[random.nextInt(6)],
          random -> 1 + random.nextInt(20),
          random -> 1 + random.nextInt(100),
          random -> 1 + random.nextInt(1000),
          random -> 50 * random.nextInt(40),
          random -> random.nextInt(100_000) / 100.0,
          random -> random.nextInt(101) - 50,
          random -> random.nextInt(2001) - 1000,
          random -> Math.floor(1 / (1 - random.nextDouble())),
          random -> Math.rint(Math.exp(3 + 2 * random.nextGaussian())));

  @Test
  void ordinaryTablesHardlyEverSeemToHoldTotals() {
    int tables = 20_000;
    List<String> mistaken = new ArrayList<>();
    Random random = new Random(14);
    for (int table = 0; table < tables; table++) {
      List<ParsedRow> rows = ordinary(random);
      if (!find(rows).isEmpty()) {
        mistaken.add("table " + table + ": " + find(rows));
      }
    }
    assertThat(mistaken).hasSizeLessThanOrEqualTo(3);
  }

  @Test
  void totalsOfRealAmountsAreFoundUnderAnyName() {
    Random random = new Random(14);
    for (int table = 0; table < 1_000; table++) {
      List<ParsedRow> rows = new ArrayList<>();
      List<Long> expected = new ArrayList<>();
      int sections = 1 + random.nextInt(4);
      long all = 0;
      for (int section = 0; section < sections; section++) {
        long cents = 0;
        for (int left = (section == 0 ? 2 : 1) + random.nextInt(12); left > 0; left--) {
          long amount = 1_000L + random.nextInt(500_000);
          rows.add(row(rows.size(), label(random), amount / 100.0));
          cents += amount;
        }
        expected.add((long) rows.size());
        rows.add(row(rows.size(), "Razem", cents / 100.0));
        all += cents;
      }
      if (sections > 1 && random.nextBoolean()) {
        expected.add((long) rows.size());
        rows.add(row(rows.size(), "Ogółem", all / 100.0));
      }
      assertThat(find(rows).stream().map(TotalRow::line)).as("table %d", table).isEqualTo(expected);
    }
  }

  private static List<ParsedRow> ordinary(Random random) {
    int size = 2 + random.nextInt(random.nextInt(50) == 0 ? 400 : 15);
    List<ToDoubleFunction<Random>> kinds =
        random.ints(1 + random.nextInt(3), 0, KINDS.size()).mapToObj(KINDS::get).toList();
    List<double[]> values =
        new ArrayList<>(
            Stream.generate(
                    () -> kinds.stream().mapToDouble(kind -> kind.applyAsDouble(random)).toArray())
                .limit(size)
                .toList());
    int direction = new int[] {0, 0, 1, -1}[random.nextInt(4)];
    values.sort(Comparator.comparingDouble(numbers -> direction * numbers[0] + 0.0));
    boolean unique = random.nextBoolean();
    boolean gaps = random.nextInt(5) == 0;
    return IntStream.range(0, size)
        .mapToObj(
            at ->
                row(
                    at,
                    gaps && random.nextInt(8) == 0 ? "" : label(random) + (unique ? " " + at : ""),
                    values.get(at)))
        .toList();
  }

  private static String label(Random random) {
    return LABELS.get(random.nextInt(LABELS.size()));
  }

  private static ParsedRow row(int line, String label, double... values) {
    String[] texts =
        IntStream.rangeClosed(0, values.length)
            .mapToObj(at -> at == 0 ? label : "")
            .toArray(String[]::new);
    double[] numbers =
        IntStream.rangeClosed(0, values.length)
            .mapToDouble(at -> at == 0 ? Double.NaN : values[at - 1])
            .toArray();
    return new ParsedRow(line, texts, numbers, false);
  }

  private static List<TotalRow> find(List<ParsedRow> rows) {
    return new TotalFinder(rows.get(0).texts().length, rows::forEach).find().totals();
  }
}
