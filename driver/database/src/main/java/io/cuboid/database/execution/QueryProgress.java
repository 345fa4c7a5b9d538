package io.cuboid.database.execution;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.ScanListener;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;

/** How far one statement has come, going by its reads of tables and files. */
public final class QueryProgress implements ScanListener {
  private static final double NANOS_PER_SECOND = 1e9;

  private final Queue<CountedRead> begun = new ConcurrentLinkedQueue<>();
  private final LongSupplier nanoClock;
  private final long startNanos;

  public QueryProgress(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    startNanos = nanoClock.getAsLong();
  }

  @Override
  public Splits watch(Plan accepted, Splits splits) {
    CountedRead read = new CountedRead(accepted, splits, nanoClock.getAsLong());
    begun.add(read);
    return read;
  }

  /** Such as {@code 12 s}. */
  public String elapsed() {
    return duration((double) (nanoClock.getAsLong() - startNanos));
  }

  /** Such as {@code 12 s: 6,000,000 rows, 500,000 rows/s, 25%, 36 s left}. */
  public String describe() {
    List<CountedRead> reads = List.copyOf(begun);
    long now = nanoClock.getAsLong();
    String elapsed = elapsed();
    if (reads.isEmpty()) {
      return elapsed + ": working";
    }
    long rows = reads.stream().mapToLong(CountedRead::rows).sum();
    String count = String.format(Locale.ROOT, "%s: %,d rows", elapsed, rows);
    if (reads.stream().allMatch(CountedRead::hasEnded)) {
      return count + " read, working";
    }
    double seconds = Math.max(1, now - reads.get(0).startNanos()) / NANOS_PER_SECOND;
    String rate = String.format(Locale.ROOT, ", %,.0f rows/s", rows / seconds);
    return count + rate + forecast(reads, now);
  }

  /** That of the read which will end last. Reads that are yet to begin cannot be known. */
  private static String forecast(List<CountedRead> reads, long now) {
    return reads.stream()
        .filter(read -> !read.hasEnded())
        .map(read -> new Forecast(read.share(), now - read.startNanos()))
        .filter(forecast -> forecast.share > 0 && forecast.share < 1)
        .max(Comparator.comparingDouble(Forecast::nanosLeft))
        .map(last -> ", " + (int) (last.share * 100) + "%, " + duration(last.nanosLeft()) + " left")
        .orElse("");
  }

  private record Forecast(double share, long nanosSpent) {
    double nanosLeft() {
      return nanosSpent * (1 - share) / share;
    }
  }

  private static String duration(double nanos) {
    long seconds = Math.max(1, Math.round(nanos / NANOS_PER_SECOND));
    if (seconds < 60) {
      return seconds + " s";
    }
    return seconds < 3600
        ? seconds / 60 + " min " + seconds % 60 + " s"
        : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
  }
}
