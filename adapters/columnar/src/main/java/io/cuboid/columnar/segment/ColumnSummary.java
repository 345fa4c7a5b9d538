package io.cuboid.columnar.segment;

import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/** What the footers of some segments say about one column. */
public final class ColumnSummary {
  private final Type type;
  private final Layout layout;
  private final SortedSet<String> encodings = new TreeSet<>();
  private long bytes;
  private boolean holdsValues;
  private double distinctValues;
  private double dictionaryEntries;
  private double dictionarySpans;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  private ColumnSummary(Type type) {
    this.type = type;
    layout = type.layout();
  }

  public static ColumnSummary of(List<Segment> segments, int slot, Type type) {
    ColumnSummary summary = new ColumnSummary(type);
    for (Segment segment : segments) {
      SegmentFooter footer = segment.footer();
      if (slot < footer.dictionaries().size()) {
        summary.add(footer.dictionaries().get(slot));
        footer.rowGroups().forEach(group -> summary.add(group.chunk(slot)));
      }
    }
    return summary;
  }

  public long bytes() {
    return bytes;
  }

  /** The names of the encodings in use. */
  public List<String> encodings() {
    return List.copyOf(encodings);
  }

  /** Whether any row, deleted or not, is other than NULL. */
  public boolean holdsValues() {
    return holdsValues;
  }

  /**
   * The largest dictionary or, for values too varied for one, the span of the integers.
   * Dictionaries of integers add up to the extent that their ranges differ, as in a table that is
   * loaded by date.
   */
  public long estimatedDistinctValues() {
    double apart = dictionarySpans == 0 ? 0 : Math.min(1, span(min, max) / dictionarySpans);
    return Math.round(Math.max(distinctValues, dictionaryEntries * apart));
  }

  private static double span(long least, long most) {
    return (double) most - (double) least + 1;
  }

  /** The least and the greatest number, date or time, deleted or not. */
  public Optional<Table.Bounds> bounds() {
    return min <= max && (layout == Layout.LONG || layout == Layout.DOUBLE)
        ? Optional.of(new Table.Bounds(value(min), value(max)))
        : Optional.empty();
  }

  private Object value(long stored) {
    return layout == Layout.LONG
        ? Values.fromLong(stored, type)
        : Double.longBitsToDouble(ColumnChunk.Plain.flipNegative(stored));
  }

  private void widenBounds(ColumnChunk.Plain plain) {
    if (plain.nulls().min() == 0) {
      min = Math.min(min, plain.values().min());
      max = Math.max(max, plain.values().max());
    }
  }

  private void add(SegmentFooter.Dictionary dictionary) {
    if (dictionary.size() > 0) {
      widenBounds(dictionary.entries());
      if (layout == Layout.LONG && dictionary.entries().nulls().min() == 0) {
        PackedIntegers values = dictionary.entries().values();
        dictionaryEntries += dictionary.size();
        dictionarySpans += span(values.min(), values.max());
      }
    }
    bytes += dictionary.entries().bytes();
    holdsValues |= dictionary.size() > 0 && dictionary.entries().nulls().min() == 0;
    distinctValues = Math.max(distinctValues, dictionary.size());
  }

  private void add(ColumnChunk chunk) {
    bytes += chunk.bytes();
    if (chunk instanceof ColumnChunk.Plain plain) {
      encodings.add(
          layout == Layout.BYTES
              ? "compressed text"
              : plain.encoding() instanceof Encoding.Runs ? "run length" : "frame of reference");
      holdsValues |= plain.nulls().min() == 0;
      widenBounds(plain);
      double span = layout == Layout.LONG ? span(min, max) : Double.MAX_VALUE;
      distinctValues = Math.max(distinctValues, span);
    } else if (chunk instanceof ColumnChunk.Coded coded) {
      encodings.add(coded.codes().isSliced() ? "bit-sliced dictionary" : "dictionary");
    }
  }
}
