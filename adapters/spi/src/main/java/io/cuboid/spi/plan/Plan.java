package io.cuboid.spi.plan;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree of relational operators, free of run state. Expressions read their node's input by
 * position. The planner builds it over {@link Scan} leaves, and offering it to the sources turns
 * each leaf, with whatever the source takes on, into a {@link Fetch}.
 */
public sealed interface Plan {
  List<Column> columns();

  List<Plan> inputs();

  /** This node with each direct input replaced by a plan of the same columns. */
  Plan mapInputs(UnaryOperator<Plan> change);

  default List<Type> types() {
    return columns().stream().map(Column::type).toList();
  }

  /** This node and all below it. */
  default Stream<Plan> walk() {
    return Stream.concat(Stream.of(this), inputs().stream().flatMap(Plan::walk));
  }

  /** This plan with each scan replaced by a plan of the same columns. */
  default Plan mapScans(Function<Scan, Plan> change) {
    return this instanceof Scan scan
        ? change.apply(scan)
        : mapInputs(input -> input.mapScans(change));
  }

  /** This plan with more hints on each of its scans. */
  default Plan hinted(Hints more) {
    return mapScans(scan -> new Scan(scan.table(), scan.fields(), scan.hints().and(more)));
  }

  /** This plan with more conditions, in one filter if it ends in one. */
  default Filter filtered(List<Expr> conditions) {
    if (this instanceof Filter filter) {
      Stream<Expr> all =
          Stream.concat(filter.condition().conjuncts().stream(), conditions.stream());
      return new Filter(filter.input(), Expr.allOf(all.toList()));
    }
    return new Filter(this, Expr.allOf(conditions));
  }

  /** The leftmost scan of a plan that has one. */
  default Scan firstScan() {
    return (Scan) walk().filter(Scan.class::isInstance).findFirst().orElseThrow();
  }

  private static List<Column> named(List<String> names, Stream<Type> types) {
    List<Type> list = types.toList();
    return IntStream.range(0, list.size())
        .mapToObj(index -> new Column(names.get(index), list.get(index)))
        .toList();
  }

  private static List<Column> nullable(Plan plan) {
    return plan.columns().stream().map(column -> new Column(column.name(), column.type())).toList();
  }

  /** A node without inputs. */
  sealed interface Leaf extends Plan {
    @Override
    default List<Plan> inputs() {
      return List.of();
    }

    @Override
    default Plan mapInputs(UnaryOperator<Plan> change) {
      return this;
    }
  }

  /** One of the binder's own, such as a table that is yet to be looked up. No rule meets one. */
  non-sealed interface Unresolved extends Plan {
    @Override
    default List<Plan> inputs() {
      return List.of();
    }

    @Override
    default Plan mapInputs(UnaryOperator<Plan> change) {
      return this;
    }
  }

  /** A node with one input. */
  sealed interface Unary extends Plan {
    Plan input();

    @Override
    default List<Column> columns() {
      return input().columns();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }
  }

  /** Every row of a table, with the columns at the positions {@code fields}: maybe none. */
  record Scan(Table table, List<Integer> fields, Hints hints) implements Leaf {
    public Scan {
      fields = List.copyOf(fields);
    }

    /** With all its columns. */
    public Scan(Table table, Hints hints) {
      this(table, IntStream.range(0, table.columns().size()).boxed().toList(), hints);
    }

    @Override
    public List<Column> columns() {
      return fields.stream().map(table.columns()::get).toList();
    }
  }

  /**
   * A subplan that was pushed down to a source.
   *
   * @param declined what the source was offered beyond it and why it said no, for EXPLAIN
   */
  record Fetch(Plan accepted, ScanHandle handle, List<String> declined) implements Leaf {
    public Fetch {
      declined = List.copyOf(declined);
    }

    @Override
    public List<Column> columns() {
      return accepted.columns();
    }

    /** The first table that it reads. */
    public Scan scan() {
      return accepted.firstScan();
    }
  }

  /** Rows written out, as expressions that read no column. */
  record Rows(List<Column> columns, List<List<Expr>> rows) implements Leaf {
    public Rows {
      columns = List.copyOf(columns);
      rows = List.copyOf(rows);
    }
  }

  /** The rows for which a condition is true. */
  record Filter(Plan input, Expr condition) implements Unary {
    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new Filter(change.apply(input), condition);
    }
  }

  /** One row of expressions for each input row. */
  record Project(Plan input, List<Expr> expressions, List<String> names) implements Unary {
    public Project {
      expressions = List.copyOf(expressions);
      names = List.copyOf(names);
    }

    @Override
    public List<Column> columns() {
      List<Column> from = input.columns();
      List<Column> columns = new ArrayList<>();
      for (Expr expression : expressions) {
        boolean nullable =
            !(expression instanceof Expr.ColumnRef column) || from.get(column.index()).nullable();
        columns.add(new Column(names.get(columns.size()), expression.type(), nullable));
      }
      return columns;
    }

    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new Project(change.apply(input), expressions, names);
    }
  }

  /** One row for each group: its keys, then its aggregates. Without keys, always one row. */
  record Aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls, List<String> names)
      implements Unary {
    public Aggregate {
      keys = List.copyOf(keys);
      calls = List.copyOf(calls);
      names = List.copyOf(names);
    }

    @Override
    public List<Column> columns() {
      return named(
          names,
          Stream.concat(keys.stream().map(Expr::type), calls.stream().map(AggregateCall::type)));
    }

    @Override
    public Aggregate mapInputs(UnaryOperator<Plan> change) {
      return new Aggregate(change.apply(input), keys, calls, names);
    }

    /** Everything that it computes from an input row. */
    public Stream<Expr> expressions() {
      return Stream.concat(keys.stream(), calls.stream().flatMap(AggregateCall::expressions));
    }

    /** The same aggregation of other rows, with each of its {@link #expressions()} restated. */
    public Aggregate over(Plan rows, UnaryOperator<Expr> restate) {
      return new Aggregate(
          rows,
          keys.stream().map(restate).toList(),
          calls.stream().map(call -> call.map(restate)).toList(),
          names);
    }
  }

  /**
   * An aggregation repeated for each of several subsets of its keys, given by position; a subset
   * may occur twice. Keys outside a row's subset are NULL, and one more INTEGER column at the end
   * holds the position of that subset in {@code sets}.
   */
  record GroupingSets(Aggregate finest, List<List<Integer>> sets) implements Unary {
    public GroupingSets {
      sets = List.copyOf(sets);
    }

    @Override
    public Plan input() {
      return finest.input();
    }

    @Override
    public List<Column> columns() {
      List<Column> columns = new ArrayList<>(finest.columns());
      columns.add(new Column("grouping_set", Type.INTEGER, false));
      return columns;
    }

    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new GroupingSets(finest.mapInputs(change), sets);
    }
  }

  /**
   * Pairs of rows whose keys are equal and for which {@code condition}, over the left columns and
   * then the right, is true. The right input is the one held in memory.
   *
   * @param leftFirst whether a SEMI or ANTI join had better read its left input first, so that it
   *     holds only the right rows with those keys
   */
  record Join(Kind kind, Plan left, Plan right, List<Key> keys, Expr condition, boolean leftFirst)
      implements Plan {
    /** Which rows come out. SEMI and ANTI give left rows with and without a match, once each. */
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      SEMI,
      ANTI;

      /** Whether a right row without a match comes out, with NULLs on the left. */
      public boolean padsLeft() {
        return this == RIGHT || this == FULL;
      }

      /** Whether a left row without a match comes out, with NULLs on the right. */
      public boolean padsRight() {
        return this == LEFT || this == FULL;
      }

      /** Whether the right side's columns come out. */
      public boolean showsRight() {
        return this != SEMI && this != ANTI;
      }
    }

    /** Two values of one type, each over its own side's columns. */
    public record Key(Expr left, Expr right, boolean nullsMatch) {}

    public Join {
      keys = List.copyOf(keys);
    }

    public Join(Kind kind, Plan left, Plan right, List<Key> keys, Expr condition) {
      this(kind, left, right, keys, condition, false);
    }

    @Override
    public List<Column> columns() {

      List<Column> columns = new ArrayList<>(kind.padsLeft() ? nullable(left) : left.columns());
      if (kind.showsRight()) {
        columns.addAll(kind.padsRight() ? nullable(right) : right.columns());
      }
      return columns;
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }

    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new Join(kind, change.apply(left), change.apply(right), keys, condition, leftFirst);
    }
  }

  /**
   * The input's columns, then one for each call. The rows come in any order.
   *
   * @param limit the rows that a filter above keeps. The others may be missing, or have any rank
   *     past it.
   */
  record Window(
      Plan input,
      List<Expr> partition,
      List<SortKey> order,
      List<WindowCall> calls,
      List<String> names,
      @Nullable RankLimit limit)
      implements Unary {
    /** The rows whose {@code rank}, or {@code dense_rank}, is at most {@code most}. */
    public record RankLimit(long most, boolean dense) {}

    public Window(
        Plan input,
        List<Expr> partition,
        List<SortKey> order,
        List<WindowCall> calls,
        List<String> names) {
      this(input, partition, order, calls, names, null);
    }

    public Window {
      partition = List.copyOf(partition);
      order = List.copyOf(order);
      calls = List.copyOf(calls);
      names = List.copyOf(names);
    }

    @Override
    public List<Column> columns() {
      List<Column> columns = new ArrayList<>(input.columns());
      columns.addAll(named(names, calls.stream().map(window -> window.call().type())));
      return columns;
    }

    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new Window(change.apply(input), partition, order, calls, names, limit);
    }
  }

  /** The input in order. Filters, projections and limits above it keep that order. */
  record Sort(Plan input, List<SortKey> keys) implements Unary {
    public Sort {
      keys = List.copyOf(keys);
    }

    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new Sort(change.apply(input), keys);
    }
  }

  /** At most {@code count} rows after the first {@code offset}. Over a sort, it is a top-N. */
  record Limit(Plan input, long offset, long count) implements Unary {
    /** The count of an OFFSET without a LIMIT. */
    public static final long ALL = Long.MAX_VALUE;

    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new Limit(change.apply(input), offset, count);
    }
  }

  /**
   * One mention of a {@code WITH} query or a view: the input's rows, in their order. The equal
   * nodes of a plan are computed once. Equality includes the input, so a mention that a rewrite has
   * changed is no longer shared with the others.
   *
   * @param id tells apart two queries of one statement that have the same name and text
   */
  record Shared(int id, String name, Plan input) implements Unary {
    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new Shared(id, name, change.apply(input));
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Shared that
          && id == that.id
          && name.equals(that.name)
          && Objects.equals(input, that.input);
    }

    /** Leaves out the input, in which nested mentions can double at each level. */
    @Override
    public int hashCode() {
      return 31 * id + name.hashCode();
    }
  }

  /** All rows of inputs whose columns have the same types, one input after another. */
  record UnionAll(List<Plan> inputs) implements Plan {
    public UnionAll {
      inputs = List.copyOf(inputs);
    }

    @Override
    public List<Column> columns() {
      return nullable(inputs.get(0));
    }

    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new UnionAll(inputs.stream().map(change).toList());
    }
  }
}
