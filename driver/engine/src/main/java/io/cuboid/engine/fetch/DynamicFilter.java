package io.cuboid.engine.fetch;

import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.scan.KeySet;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A filter that a join passes at run time to a scan on the side that it reads second. Once the
 * first side is read, the scan's source is asked for just the rows whose key will find a match.
 *
 * @param key the position among the join's keys
 * @param column the column of {@code fetch} that holds that key
 */
public record DynamicFilter(
    int key, boolean nullsMatch, Plan.Fetch fetch, int column, FetchOperators fetches) {
  private static final int MAX_KEYS = 10_000;
  private static final int MAX_ROWS = 10 * MAX_KEYS;

  private static final int RANGE_PARTS = 8;
  private static final int MAX_ROWS_OF_SET = 1 << 23;

  public static List<DynamicFilter> toLeft(Plan.Join join, FetchOperators fetches) {
    return dropsUnmatchedLeft(join)
        ? into(join.left(), Plan.Join.Key::left, join, fetches)
        : List.of();
  }

  /**
   * The filters on the right side, of which there are none unless the join reads its left side
   * first.
   */
  public static List<DynamicFilter> toRight(Plan.Join join, FetchOperators fetches) {
    return join.leftFirst() && !join.kind().showsRight()
        ? into(join.right(), Plan.Join.Key::right, join, fetches)
        : List.of();
  }

  private static List<DynamicFilter> into(
      Plan side, Function<Plan.Join.Key, Expr> value, Plan.Join join, FetchOperators fetches) {
    List<DynamicFilter> dynamicFilters = new ArrayList<>();
    for (int at = 0; at < join.keys().size(); at++) {
      Plan.Join.Key key = join.keys().get(at);
      for (Origin found : origins(side, value.apply(key), false).toList()) {
        dynamicFilters.add(
            new DynamicFilter(at, key.nullsMatch(), found.fetch, found.column, fetches));
      }
    }
    return dynamicFilters;
  }

  /** Sends the key values of the side that was read first, if they are few enough to help. */
  public void send(Spool rows, int keyColumn, OperatorContext context) {
    Layout layout = fetch.types().get(column).layout();
    if (layout == Layout.LONG) {
      if (!sendSet(keySet(rows, keyColumn, context))) {
        sendList(rows, keyColumn);
      }
    } else if (!sendList(rows, keyColumn)
        && layout == Layout.BYTES
        && rows.rows() <= knownValues() / 2) {
      sendSet(keySet(rows, keyColumn, context));
    }
  }

  /** Returns whether that settles it: the source took the keys, or they are too many to help. */
  private boolean sendSet(@Nullable KeySet keys) {
    if (keys == null) {
      return false;
    }
    boolean helps = keys.size() <= knownValues() / 2 || missesHalfOfTheRange(keys);
    return !helps || fetches.of(fetch).narrow(column, keys);
  }

  /**
   * Keys may outnumber a column's values and still match few, as a year's days do in weekly rows.
   */
  private boolean missesHalfOfTheRange(KeySet keys) {
    Type type = fetch.types().get(column);
    Table.Bounds bounds = fromTable(Table::estimatedBounds).flatMap(known -> known).orElse(null);
    if (bounds == null || type.layout() != Layout.LONG) {
      return false;
    }
    long least = Values.toLong(bounds.least(), type);
    long step = Values.toLong(bounds.most(), type) / RANGE_PARTS - least / RANGE_PARTS;
    return LongStream.range(0, RANGE_PARTS)
            .filter(part -> keys.mayHoldAny(least + part * step, least + (part + 1) * step))
            .count()
        <= RANGE_PARTS / 2;
  }

  private @Nullable KeySet keySet(Spool rows, int keyColumn, OperatorContext context) {
    if (rows.rows() > MAX_ROWS_OF_SET
        || !context.reserve().tryResize(rows.rows() * Integer.BYTES)) {
      return null;
    }
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    long count = 0;
    for (int page = 0; page < rows.pageCount(); page++) {
      context.check();
      LongVector keys = words(rows.page(page).column(keyColumn));
      for (int row = 0; row < keys.size(); row++) {
        if (!keys.isNull(row)) {
          least = Math.min(least, keys.values()[row]);
          most = Math.max(most, keys.values()[row]);
          count++;
        }
      }
    }
    if (count == 0 || (nullsMatch && count < rows.rows())) {
      return null;
    }
    KeySet set = new KeySet(least, most, count);
    for (int page = 0; page < rows.pageCount(); page++) {
      context.check();
      LongVector keys = words(rows.page(page).column(keyColumn));
      for (int row = 0; row < keys.size(); row++) {
        if (!keys.isNull(row)) {
          set.add(keys.values()[row]);
        }
      }
    }
    return set;
  }

  /** Flat keys as a {@link KeySet} holds them. */
  private static LongVector words(Vector keys) {
    if (!(keys instanceof BytesVector text)) {
      return (LongVector) keys;
    }
    long[] hashes = new long[text.size()];
    Arrays.setAll(hashes, row -> KeySet.hash(text, row));
    return new LongVector(Type.BIGINT, hashes, text.nulls(), hashes.length);
  }

  /** Returns whether the keys were few enough to offer as a list. */
  private boolean sendList(Spool rows, int keyColumn) {
    if (rows.rows() > MAX_ROWS) {
      return false;
    }
    Type type = fetch.types().get(column);
    long limit = Math.min(MAX_KEYS, knownValues() / 2);
    Set<Expr.Literal> values = new LinkedHashSet<>();
    long textBytes = 0;
    for (int page = 0; page < rows.pageCount(); page++) {
      Vector keys = rows.page(page).column(keyColumn);
      for (int row = 0; row < keys.size(); row++) {
        Object value = keys.get(row);
        if (value != null && fits(value, type) && values.add(new Expr.Literal(value, type))) {
          textBytes += keys instanceof BytesVector text ? text.length(row) : 0;
        }
        if (values.size() > limit || textBytes > Batch.MAX_BYTES || (value == null && nullsMatch)) {
          return false;
        }
      }
    }
    if (!values.isEmpty()) {
      fetches.of(fetch).narrow(column, List.copyOf(values));
    }
    return true;
  }

  private record Origin(Plan.Fetch fetch, int column) {}

  /**
   * Traces a value down to the fetched columns that it comes from or is joined to, only through
   * nodes where dropping the rows with one value changes no row with another.
   *
   * @param grouped whether a node above computes from all the rows of a value. They must then go
   *     together or not at all, and each branch of a union may decline the filter by itself.
   */
  private static Stream<Origin> origins(Plan plan, Expr value, boolean grouped) {
    if (value instanceof Expr.Cast cast && isWidening(cast)) {
      return origins(plan, cast.operand(), grouped);
    }
    if (!(value instanceof Expr.ColumnRef column)) {
      return Stream.empty();
    }
    int at = column.index();
    if (plan instanceof Plan.Fetch fetch) {
      boolean open =
          !fetch.scan().hints().noPushdown()
              && fetch.accepted().walk().noneMatch(Plan.Limit.class::isInstance);
      return open ? Stream.of(new Origin(fetch, at)) : Stream.empty();
    } else if (plan instanceof Plan.Filter || (plan instanceof Plan.UnionAll && !grouped)) {
      return plan.inputs().stream().flatMap(input -> origins(input, value, grouped));
    } else if (plan instanceof Plan.Project project) {
      return origins(project.input(), project.expressions().get(at), grouped);
    } else if (plan instanceof Plan.Aggregate aggregate && at < aggregate.keys().size()) {
      return origins(aggregate.input(), aggregate.keys().get(at), true);
    } else if (plan instanceof Plan.Window window && window.partition().contains(value)) {
      return origins(window.input(), value, true);
    }
    return plan instanceof Plan.Join join ? inJoin(join, column, grouped) : Stream.empty();
  }

  private static Stream<Origin> inJoin(Plan.Join join, Expr.ColumnRef column, boolean grouped) {
    int leftWidth = join.left().columns().size();
    boolean left = column.index() < leftWidth;
    if (left ? join.kind().padsLeft() : join.kind().padsRight()) {
      return Stream.empty();
    }
    if (!left) {
      // The right side's keys will filter the left in their turn.
      return origins(join.right(), column.renumber(index -> index - leftWidth), grouped);
    }
    Stream<Origin> partners =
        join.keys().stream()
            .filter(key -> dropsUnmatchedLeft(join) && key.left().equals(column))
            .limit(1)
            .flatMap(key -> origins(join.right(), key.right(), grouped));
    return Stream.concat(origins(join.left(), column, grouped), partners);
  }

  private static boolean dropsUnmatchedLeft(Plan.Join join) {
    return !join.kind().padsRight() && join.kind() != Plan.Join.Kind.ANTI;
  }

  private static boolean isWidening(Expr.Cast cast) {
    Type from = cast.operand().type();
    return from.isInteger()
        && cast.type().isInteger()
        && from.asDecimal().precision() <= cast.type().asDecimal().precision();
  }

  private static boolean fits(Object value, Type type) {
    return switch (type.kind()) {
      case TINYINT -> ((Long) value).byteValue() == (Long) value;
      case SMALLINT -> ((Long) value).shortValue() == (Long) value;
      case INTEGER -> ((Long) value).intValue() == (Long) value;
      default -> true;
    };
  }

  /** The table's estimate of the column's distinct values, if there is one. */
  private long knownValues() {
    return fromTable(Table::estimatedDistinctValues)
        .map(values -> values.orElse(Long.MAX_VALUE))
        .orElse(Long.MAX_VALUE);
  }

  /** Asks the table about the column, if that is a plain one. */
  private <T> Optional<T> fromTable(BiFunction<Table, Integer, T> question) {
    Plan plan = fetch.accepted();
    int at = column;
    if (plan instanceof Plan.Project project
        && project.expressions().get(at) instanceof Expr.ColumnRef chosen) {
      at = chosen.index();
      plan = project.input();
    }
    plan = plan instanceof Plan.Filter filter ? filter.input() : plan;
    return plan instanceof Plan.Scan scan
        ? Optional.of(question.apply(scan.table(), scan.fields().get(at)))
        : Optional.empty();
  }
}
