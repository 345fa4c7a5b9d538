package io.cuboid.columnar;

import io.cuboid.columnar.scan.LiveRows;
import io.cuboid.columnar.scan.TableScan;
import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.columnar.segment.ColumnSummary;
import io.cuboid.columnar.segment.Segment;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** A stored table in one snapshot, or a view of just some of its segments. */
public final class StoredTable implements SourceTable {
  private final Snapshot snapshot;
  private final TableEntry entry;
  private final OpenSegments files;
  private final List<Column> columns;
  private final List<Integer> slots;

  StoredTable(Snapshot snapshot, TableEntry entry, OpenSegments files) {
    this.snapshot = snapshot;
    this.entry = entry;
    this.files = files;
    List<TableEntry.ColumnEntry> shown =
        entry.columns().stream().filter(column -> !column.hidden()).toList();
    columns = shown.stream().map(TableEntry.ColumnEntry::toColumn).toList();
    slots = shown.stream().map(TableEntry.ColumnEntry::slot).toList();
  }

  @Override
  public Source source() {
    return snapshot;
  }

  public String name() {
    return entry.name();
  }

  @Override
  public String qualifiedName() {
    return "main."
        + name().substring(name().startsWith(Snapshot.INTERNAL) ? Snapshot.INTERNAL.length() : 0);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  /** The positions of the columns by which a writer should sort its rows. */
  public List<Integer> orderBy() {
    return entry.orderBy().stream().map(slots::indexOf).toList();
  }

  public long rows() {
    return entry.liveRows();
  }

  public long deletedRows() {
    return entry.segments().stream().mapToLong(SegmentEntry::rows).sum() - rows();
  }

  public long bytes() {
    return entry.segments().stream().mapToLong(SegmentEntry::bytes).sum();
  }

  public int segmentCount() {
    return entry.segments().size();
  }

  /** How a column is stored, read from the segments' footers. */
  public ColumnSummary summary(int field) {
    return ColumnSummary.of(segments(), slots.get(field), columns.get(field).type());
  }

  @Override
  public OptionalLong estimatedRows() {
    return OptionalLong.of(rows());
  }

  @Override
  public OptionalLong estimatedDistinctValues(int field) {
    return slots.get(field) == ColumnReader.ROW_ID
        ? estimatedRows()
        : OptionalLong.of(Math.min(summary(field).estimatedDistinctValues(), rows()));
  }

  @Override
  public Optional<Bounds> estimatedBounds(int field) {
    return slots.get(field) == ColumnReader.ROW_ID ? Optional.empty() : summary(field).bounds();
  }

  /** The table with one more BIGINT column, of the ids that {@link Transaction#delete} takes. */
  public StoredTable withRowIds(String columnName) {
    List<TableEntry.ColumnEntry> more = new ArrayList<>(entry.columns());
    more.add(
        new TableEntry.ColumnEntry(
            columnName, ColumnReader.ROW_ID, Type.Kind.BIGINT, 0, 0, false, false));
    return new StoredTable(
        snapshot,
        new TableEntry(entry.name(), more, entry.slots(), entry.orderBy(), entry.segments()),
        files);
  }

  /** The table with its hidden columns too, which come last. */
  public StoredTable whole() {
    return new StoredTable(snapshot, entry.hidingFrom(entry.columns().size()), files);
  }

  /**
   * Each segment, in order, as a table of its own, keyed by its file's name, which is never reused.
   */
  public Map<String, StoredTable> bySegment() {
    Map<String, StoredTable> parts = new LinkedHashMap<>();
    entry.segments().forEach(segment -> parts.put(segment.file(), part(List.of(segment))));
    return parts;
  }

  public boolean isSameAs(StoredTable other) {
    return entry.equals(other.entry);
  }

  /** The rows added since an earlier state of this table, if nothing else has changed. */
  public Optional<StoredTable> appendedSince(StoredTable earlier) {
    List<SegmentEntry> segments = entry.segments();
    int kept = Math.min(earlier.segmentCount(), segments.size());
    return entry.withSegments(segments.subList(0, kept)).equals(earlier.entry)
        ? Optional.of(
            new StoredTable(
                snapshot, entry.withSegments(segments.subList(kept, segments.size())), files))
        : Optional.empty();
  }

  /** The runs of segments whose {@link Transaction#rewrite} has become worth its cost. */
  public List<StoredTable> partsDueForMerge() {
    return parts(MergePolicy.due(entry.segments()));
  }

  /**
   * The runs of segments that are small, of an older format, or hold deleted rows or dropped
   * columns.
   */
  public List<StoredTable> partsToOptimize() {
    return parts(MergePolicy.all(entry.segments(), whole()::isOutdated));
  }

  TableEntry entry() {
    return entry;
  }

  TableScan.Contents contents() {
    return new TableScan.Contents(entry.segments().stream().map(files::get).toList(), slots);
  }

  List<Segment> segments() {
    return contents().segments().stream().map(LiveRows::segment).toList();
  }

  private List<StoredTable> parts(List<List<SegmentEntry>> runs) {
    return runs.stream().map(this::part).toList();
  }

  private StoredTable part(List<SegmentEntry> run) {
    return new StoredTable(snapshot, entry.withSegments(run), files).whole();
  }

  private boolean isOutdated(SegmentEntry segment) {
    List<Segment> file = List.of(files.get(segment).segment());
    return file.get(0).footer().version() < StoreFormat.VERSION
        || IntStream.range(0, entry.slots())
            .anyMatch(
                slot ->
                    !slots.contains(slot) && ColumnSummary.of(file, slot, Type.NULL).holdsValues());
  }
}
