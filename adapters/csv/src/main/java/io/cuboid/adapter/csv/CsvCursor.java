package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.value.CellConverter;
import io.cuboid.adapter.csv.value.CellText;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns parts of files into batches, converting only the columns asked for. */
final class CsvCursor implements Cursor {
  /** The most characters in a batch, so that a batch of long texts ends early. */
  private static final int MAX_BATCH_CHARS = 4 << 20;

  private final List<CsvScan.Split> splits;
  private final List<Column> requested;
  private final List<Column> columns;
  private final VectorBuilder[] builders;
  private final ScanContext context;
  private @Nullable PartReader reader;

  CsvCursor(List<CsvScan.Split> splits, List<Column> requested, ScanContext context) {
    this.splits = splits;
    this.requested = requested;
    this.context = context;
    columns = requested.stream().distinct().toList();
    builders =
        columns.stream()
            .map(column -> new VectorBuilder(column.type(), 0))
            .toArray(VectorBuilder[]::new);
  }

  @Override
  public void start(int split) {
    close();
    reader = new PartReader(splits.get(split));
  }

  @Override
  public @Nullable Batch next() {
    context.cancellation().check();
    Arrays.stream(builders).forEach(VectorBuilder::clear);
    int size = Objects.requireNonNull(reader).fill();
    if (size == 0) {
      return null;
    }
    return new Batch(
        requested.stream()
            .<Vector>map(column -> builders[columns.indexOf(column)].build())
            .toList(),
        size);
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.rows.close();
      reader = null;
    }
  }

  private record Target(Column column, VectorBuilder builder, CellConverter converter) {}

  private final class PartReader implements RowReader.Sink {
    private final SniffResult sniffed;
    private final TextInput input;
    private final RowReader rows;

    /** By the file's field; null for those not asked for. */
    private final @Nullable Target[] targets;

    private long remaining;
    private int size;
    private long chars;

    PartReader(CsvScan.Split split) {
      SniffResult.Part part = split.part();
      sniffed = split.member().sniffed();
      remaining = part.rows();
      targets = new Target[sniffed.layout().names().size()];
      for (int index = 0; index < builders.length; index++) {
        Column column = columns.get(index);
        CsvTable.Field field = split.member().fields().get(Names.key(column.name()));
        if (field != null) {
          targets[field.index()] =
              new Target(column, builders[index], field.format().converter(builders[index]));
        }
      }
      input = sniffed.file().open(part.start(), part.end());
      rows = new RowReader(sniffed.file(), sniffed.layout(), input, part.firstLine(), this);
      IntStream.range(0, targets.length)
          .filter(field -> targets[field] == null)
          .forEach(rows::skipColumn);
    }

    /** Reads up to a batch of rows into the builders, and says how many. */
    int fill() {
      size = 0;
      chars = 0;
      long position = input.position();
      if (builders.length == 0) {
        size = (int) Math.min(remaining, context.batchRows());
        remaining -= size;
        return size;
      }
      try {
        while (size < context.batchRows() && chars < MAX_BATCH_CHARS && rows.next()) {
          size++;
        }
      } catch (CuboidException e) {
        sniffed.checkUnchanged();
        throw e;
      }
      Arrays.stream(builders).forEach(this::padWithNulls);
      remaining -= size;
      // Checked for each batch, not just at the end of the part, which a LIMIT may never reach.
      if (input.position() != position) {
        sniffed.checkUnchanged();
      }
      if (remaining < 0 || (size == 0 && remaining > 0)) {
        throw sniffed.changed();
      }
      return size;
    }

    @Override
    public void value(int field, char[] text, int from, int to, long line) {
      Target target = targets[field];
      if (target == null) {
        return;
      }
      chars += to - from;
      padWithNulls(target.builder);
      if (!target.converter.append(text, from, to)) {
        throw SqlState.BAD_CAST.error(
            "%s, row %d: %s in column '%s' is no %s; correct it, or change types or null_text"
                .formatted(
                    sniffed.file().name(),
                    line,
                    CellText.show(new String(text, from, to - from)),
                    target.column.name(),
                    target.column.type()));
      }
    }

    private void padWithNulls(VectorBuilder builder) {
      while (builder.size() < size) {
        builder.appendNull();
      }
    }
  }
}
