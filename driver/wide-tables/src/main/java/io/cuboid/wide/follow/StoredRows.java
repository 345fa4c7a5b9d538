package io.cuboid.wide.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.Transaction;
import io.cuboid.columnar.scan.RowIds;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.VectorBuilder;
import io.cuboid.wide.tree.JoinTree;
import io.cuboid.wide.tree.PlanRunner;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.mvstore.MVMap;
import org.jspecify.annotations.Nullable;

/**
 * A wide table's stored rows: its selected columns, when each row changed, and then, hidden, its
 * key and the id of a row that has none. Each new segment is read once to index where its rows are,
 * so the store is free to merge segments.
 */
public final class StoredRows {
  private static final int BATCH_ROWS = 2048;

  private final JoinTree tree;
  private final StateFile file;
  private final JoinState joins;
  private final KeySpace places;

  /** For each segment that has been indexed, the number by which row locations refer to it. */
  private final MVMap<byte[], byte[]> segments;

  StoredRows(JoinTree tree, StateFile file, JoinState joins) {
    this.tree = tree;
    this.file = file;
    this.joins = joins;
    places = KeySpace.ofPlaces(file);
    segments = file.map("segments");
  }

  /** Makes the table, in place of any of its name. */
  public static void create(JoinTree tree, Transaction transaction) {
    transaction.createTable(tree.name(), columns(tree), List.of(tree.partition()));
    transaction.hideColumns(tree.name(), tree.names().size() + 1);
  }

  /** With its hidden columns, which must all be as the tree would make them, in the same order. */
  static StoredTable require(JoinTree tree, Snapshot snapshot) {
    StoredTable table = snapshot.storedTable(tree.name()).orElseThrow().whole();
    if (!table.columns().equals(columns(tree))) {
      throw SqlState.WRONG_STATE.error(
          "The columns of its sources have changed since it was built, or last had a FULL refresh");
    }
    return table;
  }

  /** A plan of the stored rows' key and then their selected columns. */
  public static Plan keyed(JoinTree tree, Snapshot snapshot) {
    StoredTable table = require(tree, snapshot);
    IntStream key = IntStream.range(tree.names().size() + 1, table.columns().size() - 1);
    return new Plan.Scan(
        table,
        IntStream.concat(key, IntStream.range(0, tree.names().size())).boxed().toList(),
        Hints.NONE);
  }

  private static List<Column> columns(JoinTree tree) {
    List<Column> columns = new ArrayList<>(tree.columns());
    columns.add(new Column(JoinTree.CHANGED_AT, Type.TIMESTAMP));
    tree.key().forEach(part -> columns.add(new Column("$key" + columns.size(), part.type())));
    columns.add(new Column("$keyless", Type.VARBINARY));
    return columns;
  }

  /** Deletes the dirty rows. */
  void delete(Transaction transaction, PlanRunner runner) {
    List<Long> numbers = locate(transaction.base(), runner);
    Map<Long, Integer> order =
        IntStream.range(0, numbers.size())
            .boxed()
            .collect(Collectors.toMap(numbers::get, at -> at));
    VectorBuilder ids = new VectorBuilder(Type.BIGINT, BATCH_ROWS);
    @Nullable Object[] place = new Object[2];
    for (Iterator<byte[]> marked = joins.dirtyIds(); marked.hasNext(); ) {
      byte[] stored = places.put(marked.next(), null);
      if (stored != null) {
        ValueCodec.decode(stored, List.of(Type.BIGINT, Type.BIGINT), place, 0);
        // A location outlives its row if the file was not saved after the row was deleted.
        Integer segment = order.get(place[0]);
        if (segment != null && place[1] instanceof Long position) {
          ids.appendLong(RowIds.of(segment, position.intValue()));
        }
      }
      if (ids.size() == BATCH_ROWS || !marked.hasNext()) {
        transaction.delete(tree.name(), ids.build());
        ids.clear();
      }
      file.saveIfOverBudget();
    }
  }

  /** Appends those of the dirty rows that still exist. */
  void append(Transaction transaction, PlanRunner runner, LocalDateTime now) {
    List<Column> joined = new ArrayList<>(tree.joinedColumns());
    joined.add(new Column("keyless", Type.VARBINARY));
    Plan rows = new Plan.Scan(new DirtyRows(joins, joined), Hints.NONE);
    List<Expr> values = new ArrayList<>(tree.outputs());
    values.add(new Expr.Literal(now, Type.TIMESTAMP));
    values.addAll(tree.key());
    values.add(new Expr.ColumnRef(joined.size() - 1, Type.VARBINARY));
    Plan stored = new Plan.Project(rows, values, columns(tree).stream().map(Column::name).toList());
    Expr partition = Expr.columnsOf(stored.types()).get(tree.names().indexOf(tree.partition()));
    runner.run(
        new Plan.Sort(stored, List.of(new SortKey(partition, false, false))),
        transaction.append(tree.name())::write);
  }

  /**
   * Indexes the segments that are new, and returns every segment's number, in the table's order.
   */
  List<Long> locate(Snapshot snapshot, PlanRunner runner) {
    Map<String, StoredTable> current = snapshot.storedTable(tree.name()).orElseThrow().bySegment();
    List<Long> numbers = new ArrayList<>();
    current.forEach(
        (name, segment) -> {
          byte[] known = segments.get(name.getBytes(UTF_8));
          long number = known != null ? new BigInteger(known).longValue() : nextNumber();
          if (known == null) {
            note(segment, number, runner);
            segments.put(name.getBytes(UTF_8), BigInteger.valueOf(number).toByteArray());
          }
          numbers.add(number);
        });
    List.copyOf(segments.keySet()).stream()
        .filter(name -> name.length > 0 && !current.containsKey(new String(name, UTF_8)))
        .forEach(segments::remove);
    return numbers;
  }

  /** The next segment number. The last one handed out is stored under the empty name. */
  private long nextNumber() {
    BigInteger next =
        new BigInteger(segments.getOrDefault(new byte[0], new byte[1])).add(BigInteger.ONE);
    segments.put(new byte[0], next.toByteArray());
    return next.longValue();
  }

  /** Indexes a segment's rows, in key order, which is the order of the file's pages. */
  private void note(StoredTable segment, long number, PlanRunner runner) {
    StoredTable table = segment.withRowIds("$row");
    Plan scan =
        new Plan.Scan(
            table,
            IntStream.range(tree.names().size() + 1, table.columns().size()).boxed().toList(),
            Hints.NONE);
    List<Integer> key = IntStream.range(0, scan.columns().size() - 2).boxed().toList();
    runner.forEachRow(
        new Plan.Sort(
            scan, List.of(new SortKey(Expr.columnsOf(scan.types()).get(0), false, false))),
        row -> {
          byte[] id =
              row[key.size()] instanceof byte[] keyless ? keyless : ValueCodec.key(row, key);
          long position = RowIds.position((Long) Objects.requireNonNull(row[key.size() + 1]));
          places.put(Objects.requireNonNull(id), ValueCodec.encode(number, position));
          file.saveIfOverBudget();
        });
  }
}
