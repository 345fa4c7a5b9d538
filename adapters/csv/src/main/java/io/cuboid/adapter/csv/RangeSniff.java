package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.total.ColumnTally;
import io.cuboid.adapter.csv.value.ColumnEvidence;
import io.cuboid.spi.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What sniffing one byte range of a file, which holds whole records, found.
 *
 * @param columns the evidence so far, these records' included
 * @param lines how many there were, if the last of them ends with a line break
 * @param calledTotal how many rows start with a word such as "Total"
 * @param tallies of these records alone, by column
 */
record RangeSniff(
    List<ColumnEvidence> columns,
    List<SniffResult.Part> parts,
    long lines,
    long calledTotal,
    List<ColumnTally> tallies) {
  private static final int ROWS_PER_REVIEW = 4096;

  /**
   * Reads a range of bytes, adds its cells to the evidence, and cuts it into parts of about {@code
   * partBytes}.
   */
  static RangeSniff read(
      CsvFile file,
      CsvLayout layout,
      SniffResult.Part range,
      List<ColumnEvidence> evidence,
      long partBytes) {
    ColumnEvidence[] columns = evidence.toArray(ColumnEvidence[]::new);
    ColumnTally[] tallies =
        Stream.generate(ColumnTally::new).limit(columns.length).toArray(ColumnTally[]::new);
    TextInput input = file.open(range.start(), range.end());
    RowReader.Sink sink =
        (column, text, from, to, line) ->
            tallies[column].add(columns[column].see(text, from, to, line));
    try (RowReader rows = new RowReader(file, layout, input, range.firstLine(), sink)) {
      RecordReader records = rows.records();
      List<SniffResult.Part> parts = new ArrayList<>();
      long start = range.start();
      long count = 0;
      long calledTotal = 0;
      Cancellation cancellation = Cancellation.current();
      while (rows.next()) {
        cancellation.check();
        if (count++ % ROWS_PER_REVIEW == 0) {
          IntStream.range(0, columns.length)
              .filter(at -> columns[at].isSettled())
              .forEach(rows::skipColumn);
        }
        calledTotal += rows.isCalledTotal() ? 1 : 0;
        if (rows.mentionsTotal()) {
          for (ColumnTally tally : tallies) {
            tally.markLast();
          }
        }
        long boundary = input.position() - start >= partBytes ? input.recordBoundary() : -1;
        if (boundary >= 0) {
          parts.add(new SniffResult.Part(start, boundary, records.markedLine(), count));
          start = boundary;
          records.mark();
          count = 0;
        }
      }
      if (count > 0) {
        parts.add(new SniffResult.Part(start, range.end(), records.markedLine(), count));
      }
      long lines = records.line() - range.firstLine() - TextInput.EPILOGUE_LINES;
      return new RangeSniff(evidence, parts, lines, calledTotal, List.of(tallies));
    }
  }
}
