package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.total.ColumnTally;
import io.cuboid.adapter.csv.value.ColumnEvidence;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Infers a file's column types from all its rows, on several threads, with just the result that one
 * pass in order would give.
 *
 * <p>Threads read ahead speculatively, on two assumptions: that a line break ends a record, and
 * that their lines add nothing to the evidence about types. Lines that do add something are read
 * again in order. From a line break in quotes or an error on, one thread reads the rest.
 */
final class CsvSniffer {
  private static final int MOST_THREADS = 8;

  private final CsvFile file;
  private final CsvLayout layout;
  private final long partBytes;
  private final List<SniffResult.Part> parts = new ArrayList<>();
  private final List<ColumnTally> tallies;
  private List<ColumnEvidence> columns;
  private long position;
  private long line = 1;
  private long calledTotal;

  /**
   * The speculative read of the lines up to byte {@code end}, started when the evidence was {@code
   * before}.
   */
  private record Speculation(long end, List<?> before, CompletableFuture<RangeSniff> sniffed) {}

  private CsvSniffer(CsvFile file, CsvLayout layout, long partBytes) {
    this.file = file;
    this.partBytes = partBytes;
    this.layout = layout;
    tallies = layout.names().stream().map(name -> new ColumnTally()).toList();
    CsvOptions options = file.options();
    columns =
        layout.names().stream()
            .map(
                name ->
                    new ColumnEvidence(
                        file.name(), name, options.types().of(name), options.valueOptions()))
            .toList();
  }

  /**
   * A file with totals to leave out is read again without them, since they may change the types.
   */
  static SniffResult sniff(CsvFile file, CsvFile.Version stamp, long partBytes) {
    CsvSample sample = CsvSample.of(file);
    CsvLayout layout = HeaderDetector.find(file, sample);
    Boolean keepTotals = file.options().keepTotals();
    CsvSniffer whole = null;
    try {
      whole = new CsvSniffer(file, layout, partBytes).readAll(stamp);
    } catch (CuboidException e) {
      // The row at fault may be a total with too few fields. If not, it fails again below.
      if (!Boolean.FALSE.equals(keepTotals) || e.state() != SqlState.BAD_DATA) {
        throw e;
      }
    }
    long[] totals =
        Boolean.TRUE.equals(keepTotals)
            ? new long[0]
            : new TotalRowCheck(file, layout, sample.rows())
                .linesToLeaveOut(whole == null || whole.suspectsTotals());
    CsvSniffer data =
        whole != null && totals.length == 0
            ? whole
            : new CsvSniffer(file, layout.withoutTotals(totals), partBytes).readAll(stamp);
    return data.result(stamp, sample);
  }

  private CsvSniffer readAll(CsvFile.Version stamp) {
    // The parser for padded quotes reads ahead, so its position is not known.
    boolean cut = file.canBeCut() && !layout.dialect().paddedQuotes();
    if (cut && !layout.needsLineNumbers() && stamp.size() > 2 * partBytes) {
      readAhead();
    }
    add(read(position, Long.MAX_VALUE, line, columns, cut ? partBytes : Long.MAX_VALUE));
    return this;
  }

  private SniffResult result(CsvFile.Version stamp, CsvSample sample) {
    int count = columns.size();
    while (count > layout.named() && columns.get(count - 1).isBlank()) {
      count--;
    }
    List<ColumnEvidence> kept = columns.subList(0, count);
    return new SniffResult(
        file, stamp, layout, kept, MistypedColumnFinder.find(file, layout, sample, kept), parts);
  }

  private void readAhead() {
    long end = file.lineStartAfter(partBytes);
    if (end < 0 || !readInTurn(end)) {
      return;
    }
    int threads = Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
    ExecutorService pool = Executors.newFixedThreadPool(threads, CsvSniffer::newThread);
    Deque<Speculation> guesses = new ArrayDeque<>();
    try {
      do {
        while (end >= 0 && guesses.size() <= threads) {
          long start = end;
          end = file.lineStartAfter(start + partBytes);
          if (end >= 0) {
            guesses.add(guess(start, end, pool));
          }
        }
      } while (!guesses.isEmpty() && accept(guesses.remove()));
    } finally {
      pool.shutdown();
      guesses.forEach(CsvSniffer::outcome);
    }
  }

  private Speculation guess(long start, long end, Executor pool) {
    List<ColumnEvidence> evidence = copyOfColumns();
    long anyLineOfData = line;
    Cancellation cancellation = Cancellation.current();
    return new Speculation(
        end,
        findings(evidence),
        CompletableFuture.supplyAsync(
            () ->
                cancellation.during(
                    () -> read(start, end, anyLineOfData, evidence, Long.MAX_VALUE)),
            pool));
  }

  /**
   * Accepts a speculative read, or repeats it in order. Returns whether sniffing has reached its
   * end.
   */
  private boolean accept(Speculation guess) {
    RangeSniff found = outcome(guess);
    if (found == null
        || !guess.before.equals(findings(found.columns()))
        || !guess.before.equals(findings(columns))) {
      return readInTurn(guess.end);
    }
    for (SniffResult.Part part : found.parts()) {
      parts.add(new SniffResult.Part(part.start(), part.end(), line, part.rows()));
    }
    tally(found);
    position = guess.end;
    line += found.lines();
    return true;
  }

  /**
   * Null if the speculative read failed. The error is reported if it comes again when read in
   * order.
   */
  private static @Nullable RangeSniff outcome(Speculation guess) {
    return guess.sniffed.exceptionally(failure -> null).join();
  }

  /**
   * Reads up to a byte on this thread. Returns false, without progress, if the lines fail or hold
   * no data row, as when they are all above the data.
   */
  private boolean readInTurn(long end) {
    RangeSniff found;
    try {
      found = read(position, end, line, copyOfColumns(), Long.MAX_VALUE);
    } catch (CuboidException perhapsInQuotes) {
      return false;
    }
    if (found.parts().isEmpty()) {
      return false;
    }
    add(found);
    position = end;
    return true;
  }

  private RangeSniff read(
      long start, long end, long firstLine, List<ColumnEvidence> evidence, long bytes) {
    return RangeSniff.read(
        file, layout, new SniffResult.Part(start, end, firstLine, 0), evidence, bytes);
  }

  private void add(RangeSniff found) {
    columns = found.columns();
    parts.addAll(found.parts());
    line += found.lines();
    tally(found);
  }

  private void tally(RangeSniff found) {
    calledTotal += found.calledTotal();
    for (int column = 0; column < tallies.size(); column++) {
      tallies.get(column).add(found.tallies().get(column));
    }
  }

  private boolean suspectsTotals() {
    // Many rows called "Total" are a category, or else subtotals, which the first rows or the
    // tallies show.
    boolean called = file.options().keepTotals() == null ? calledTotal == 1 : calledTotal > 0;
    return called || tallies.stream().anyMatch(ColumnTally::mayHoldTotal);
  }

  private List<ColumnEvidence> copyOfColumns() {
    return columns.stream().map(ColumnEvidence::copy).toList();
  }

  private static List<?> findings(List<ColumnEvidence> evidence) {
    return evidence.stream().map(ColumnEvidence::findings).toList();
  }

  private static Thread newThread(Runnable task) {
    Thread thread = new Thread(task, "cuboid-csv-sniffer");
    thread.setDaemon(true);
    return thread;
  }
}
