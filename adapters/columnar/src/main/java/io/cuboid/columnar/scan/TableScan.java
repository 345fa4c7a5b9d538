package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.columnar.segment.PackedIntegers;
import io.cuboid.columnar.segment.SegmentFooter;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.KeySet;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.type.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A read of a stored table, with each row group as one split.
 *
 * @param conditions over the scan's columns; a row must pass all
 * @param outputs which of the scan's columns come out
 * @param keys the dynamic filters that joins have sent
 * @param start which row groups to read first; null to keep the table's order
 */
public record TableScan(
    Plan.Scan scan,
    Contents contents,
    List<Expr> conditions,
    List<Integer> outputs,
    List<Keys> keys,
    @Nullable Start start)
    implements ScanHandle {

  /** A table's segments, and the slot of each of its columns in them. */
  public record Contents(List<LiveRows> segments, List<Integer> slots) {}

  /** A dynamic filter: the values of one of the scan's columns that a join can match. */
  public record Keys(int column, KeySet values) {}

  /** The least or greatest values in a slot, which a top-N wants early. */
  public record Start(int slot, boolean greatest) {}

  /** A row group and its file. */
  record Part(LiveRows file, SegmentFooter.RowGroup group, long firstRowId) {}

  /** Whether a plan is a scan with at most a filter, and a choice of its columns. */
  public static boolean takes(Plan plan) {
    return offer(plan, scan -> new Contents(List.of(), List.of())) instanceof PushdownResult.Exact;
  }

  public static PushdownResult offer(Plan plan, Function<Plan.Scan, Contents> contents) {
    Plan rest = plan;
    List<Integer> outputs = IntStream.range(0, plan.columns().size()).boxed().toList();
    if (rest instanceof Plan.Project project
        && project.expressions().stream().allMatch(Expr.ColumnRef.class::isInstance)) {
      outputs = project.expressions().stream().map(ref -> ((Expr.ColumnRef) ref).index()).toList();
      rest = project.input();
    }
    List<Expr> conditions = List.of();
    if (rest instanceof Plan.Filter filter) {
      conditions = filter.condition().conjuncts();
      rest = filter.input();
    }
    return rest instanceof Plan.Scan scan
        ? new PushdownResult.Exact(
            new TableScan(scan, contents.apply(scan), conditions, outputs, List.of(), null))
        : new PushdownResult.Declined("the table is stored in Cuboid");
  }

  @Override
  public List<String> describe() {
    String access = scan.hints().external() ? "streamed through fixed buffers" : "memory-mapped";
    int segments = contents.segments().size();
    return List.of(segments + (segments == 1 ? " segment, " : " segments, ") + access);
  }

  @Override
  public Optional<ScanHandle> withKeyFilter(int column, KeySet values) {
    List<Keys> more = new ArrayList<>(keys);
    more.add(new Keys(outputs.get(column), values));
    return Optional.of(new TableScan(scan, contents, conditions, outputs, more, start));
  }

  @Override
  public ScanHandle startingWith(int column, boolean greatest) {
    int at = outputs.get(column);
    int slot = contents.slots().get(scan.fields().get(at));
    Layout layout = scan.types().get(at).layout();
    return slot != ColumnReader.ROW_ID && (layout == Layout.LONG || layout == Layout.DOUBLE)
        ? new TableScan(scan, contents, conditions, outputs, keys, new Start(slot, greatest))
        : this;
  }

  /**
   * Moves the most promising eighth of the row groups to the front. The rest keep their order,
   * since going from segment to segment repeats the work on dictionaries.
   */
  private static void moveBestFirst(List<Part> parts, Start start) {
    Comparator<Part> promise =
        Comparator.comparingLong(
            part -> {
              PackedIntegers bounds =
                  part.file().segment().footer().bounds(part.group(), start.slot());
              return start.greatest() ? ~bounds.max() : bounds.min();
            });
    parts.sort(promise);
    parts
        .subList((parts.size() + 7) / 8, parts.size())
        .sort(Comparator.comparingLong(Part::firstRowId));
  }

  @Override
  public Splits open(ScanContext context) {
    List<Part> parts = new ArrayList<>();
    for (int number = 0; number < contents.segments().size(); number++) {
      LiveRows file = contents.segments().get(number);
      file.segment().checkIntact();
      int position = 0;
      for (SegmentFooter.RowGroup group : file.segment().footer().rowGroups()) {
        parts.add(new Part(file, group, RowIds.of(number, position)));
        position += group.rows();
      }
    }
    if (start != null) {
      moveBestFirst(parts, start);
    }
    return new Splits() {
      @Override
      public int count() {
        return parts.size();
      }

      @Override
      public Cursor cursor() {
        return new ScanCursor(TableScan.this, parts, context);
      }
    };
  }
}
