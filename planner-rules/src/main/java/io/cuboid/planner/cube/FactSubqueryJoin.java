package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.Fact;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Collects the subqueries that a query's measures need, and joins their results on the grouping
 * keys. A group appears if a fact in use has rows in it, or if any subquery has a value for it.
 *
 * <p>Column positions are unknown until the join is built, so measures refer to slots, which are
 * resolved last: slot 0 is {@link #SET}, and each other is one column of a subquery.
 */
final class FactSubqueryJoin {
  /** The slot for the index of a row's grouping set. */
  static final Expr SET = new Expr.ColumnRef(0, Type.INTEGER);

  private final CubeSlice slice;
  private final FactSubqueryPlanner subqueries;
  private final Map<FactSubquery, Use> uses = new LinkedHashMap<>();
  private final List<ParentLevels> parents = new ArrayList<>();
  private final List<Slot> slots = new ArrayList<>();

  /** The first column, in the joined rows, of each subquery and each {@link ParentLevels}. */
  private final Map<Object, Integer> starts = new HashMap<>();

  /**
   * The joined rows' expression for each key, by position. The grouping set's index follows the
   * query's keys.
   */
  private final Map<Integer, Expr> groups = new HashMap<>();

  private record Slot(Object source, int column) {}

  /**
   * What the measures need from one subquery.
   *
   * @param sets the grouping sets to which it adds groups
   * @param filters it adds a group if one of the group's rows passes any of these
   */
  private record Use(List<AggregateCall> calls, Set<Integer> sets, Set<Expr> filters) {}

  FactSubqueryJoin(CubeSlice slice, FactSubqueryPlanner subqueries) {
    this.slice = slice;
    this.subqueries = subqueries;
  }

  /**
   * Adds an aggregate call to a subquery, and returns the slot of its result. The subquery adds its
   * groups to {@code sets}.
   */
  Expr slot(FactSubqueryPlanner.MeasureInput input, AggregateCall call, List<Integer> sets) {
    FactSubquery subquery = input.subquery();
    Use use =
        uses.computeIfAbsent(
            subquery, unused -> new Use(new ArrayList<>(), new TreeSet<>(), new LinkedHashSet<>()));
    use.sets().addAll(sets);
    if (!sets.isEmpty()) {
      use.filters().add(Expr.allOf(input.conditions()));
    }
    Expr own = Plans.slot(use.calls(), call.where(input.conditions()), call.type());
    return slot(subquery, subquery.keys().size() + ((Expr.ColumnRef) own).index(), call.type());
  }

  /**
   * Joins a table of parents, by whose levels later subqueries may group. Returns the condition
   * that a group has exactly one parent.
   */
  Expr hasParents(ParentLevels table) {
    parents.add(table);
    return new Expr.Not(new Expr.IsNull(slot(table, table.slice().keys().size(), Type.BIGINT)));
  }

  private Expr slot(Object source, int column, Type type) {
    slots.add(new Slot(source, column));
    return new Expr.ColumnRef(slots.size(), type);
  }

  /**
   * The plan of the whole aggregation: the keys, the values, then the grouping set's index if there
   * are sets.
   *
   * @param values expressions over slots; an empty one stands for the next call of {@code others}
   * @param others the aggregates that read the cube as a table, in the same groups
   */
  Plan groups(List<Optional<Expr>> values, Plan others) {
    List<Fact> grouping = factsWithGroups();
    boolean hides = grouping.stream().skip(1).anyMatch(fact -> fact.join() != Plan.Join.Kind.FULL);
    DrillAcrossJoin drillAcross = new DrillAcrossJoin(subqueries.facts().functions(), hides);
    for (Fact fact : grouping) {
      add(FactSubqueryPlanner.plain(slice, fact), drillAcross);
      addGroups(subquery -> subquery.request().fact() == fact, drillAcross);
      drillAcross.show(fact.join());
    }
    if (!hides) {
      addGroups(
          subquery -> {
            Fact fact = subquery.request().fact();
            return grouping.stream().noneMatch(each -> each == fact)
                && fact.join() == Plan.Join.Kind.FULL;
          },
          drillAcross);
    }
    int keys = slice.keys().size();
    int nextOther = keys;
    if (values.contains(Optional.<Expr>empty())) {
      nextOther +=
          drillAcross.add(
              others, FactSubqueryPlanner.plain(slice, grouping.get(0)).groupColumns(others));
      drillAcross.show(Plan.Join.Kind.FULL);
    }
    useGroups(drillAcross);
    Plan rows = attachAll(drillAcross.rows(), subquery -> true, Optional.empty());
    List<Expr> columns = Plans.columns(rows);
    List<Expr> outputs = new ArrayList<>(drillAcross.groups().subList(0, keys));
    for (Optional<Expr> value : values) {
      outputs.add(value.isPresent() ? fill(value.get(), columns) : columns.get(nextOther++));
    }
    outputs.addAll(drillAcross.groups().subList(keys, drillAcross.groups().size()));
    return Plans.project(rows, outputs);
  }

  /**
   * The first stage of reading a cube as a table: the groups of all facts, with the plain measures.
   */
  Plan rowsWithoutTimeMetrics() {
    DrillAcrossJoin drillAcross = new DrillAcrossJoin(subqueries.facts().functions(), false);
    slice.cube().facts().forEach(fact -> add(FactSubqueryPlanner.plain(slice, fact), drillAcross));
    useGroups(drillAcross);
    return attachAll(drillAcross.rows(), subquery -> subquery.steps().isEmpty(), Optional.empty());
  }

  /** The second stage: joins the time metrics to a selection of the first stage's rows. */
  Plan withTimeMetrics(Plan rows) {
    return attachAll(rows, subquery -> true, Optional.of(rows));
  }

  /** The keys and {@code values}, as expressions over either stage's rows. */
  List<Expr> columns(List<Expr> values, Plan rows) {
    List<Expr> columns = Plans.columns(rows);
    return Plans.concat(
        slice.keys().keySet().stream().map(this::group).toList(),
        Plans.map(values, value -> fill(value, columns)));
  }

  private void useGroups(DrillAcrossJoin drillAcross) {
    drillAcross.groups().forEach(key -> groups.put(groups.size(), key));
  }

  /**
   * The facts whose rows make the groups: those in use that have all of the slice's dimensions. If
   * there are none, as under IGNORING, any fact that has the dimensions.
   */
  private List<Fact> factsWithGroups() {
    Cube cube = slice.cube();
    List<Fact> able =
        cube.facts().stream()
            .filter(fact -> cube.missingFrom(fact, slice.dimensions()).isEmpty())
            .toList();
    List<Fact> used =
        able.stream()
            .filter(
                fact ->
                    uses.keySet().stream().anyMatch(subquery -> subquery.request().fact() == fact))
            .toList();
    if (!used.isEmpty()) {
      return used;
    }
    cube.requireAllFacts();
    if (able.isEmpty()) {
      throw SqlState.MISUSED_MEASURE.error(
          "No fact of '%s' has all of the dimensions %s; leave one out"
              .formatted(cube.name(), slice.dimensions().stream().mapToObj(cube::nameOf).toList()));
    }
    return able;
  }

  private void add(FactSubquery subquery, DrillAcrossJoin drillAcross) {
    List<AggregateCall> calls = uses.containsKey(subquery) ? uses.get(subquery).calls() : List.of();
    Plan answer = subqueries.answer(subquery, calls, Optional.empty());
    starts.put(subquery, drillAcross.add(answer, subquery.groupColumns(answer)));
  }

  /**
   * Joins the subqueries that add groups. One that does so in only some sets is joined twice: here
   * for its groups, and later for its values.
   */
  private void addGroups(Predicate<FactSubquery> chosen, DrillAcrossJoin drillAcross) {
    uses.forEach(
        (subquery, use) -> {
          if (use.sets().isEmpty() || starts.containsKey(subquery) || !chosen.test(subquery)) {
            return;
          }
          boolean whole =
              use.sets().size() == slice.setNumbers().size()
                  && subquery.keys().equals(List.copyOf(slice.keys().keySet()));
          Plan answer = withValues(subquery, whole ? use.calls() : List.of(), use.filters());
          List<Expr> own = subquery.groupColumns(answer);
          if (whole) {
            starts.put(subquery, drillAcross.add(answer, own));
            return;
          }
          List<Expr> keys = new ArrayList<>();
          for (Map.Entry<Integer, Expr> key : slice.keys().entrySet()) {
            int at = subquery.keys().indexOf(key.getKey());
            keys.add(at >= 0 ? own.get(at) : new Expr.Literal(null, key.getValue().type()));
          }
          List<Expr> set = own.subList(subquery.keys().size(), own.size());
          Plan inSets =
              Plans.project(
                  Plans.filter(answer, Plans.map(set, number -> Plans.isAmong(number, use.sets()))),
                  Plans.concat(keys, set));
          drillAcross.add(inSets, Plans.columns(inSets));
        });
  }

  /** A subquery's plan, limited to the groups with a row that passes any of {@code filters}. */
  private Plan withValues(FactSubquery subquery, List<AggregateCall> calls, Set<Expr> filters) {
    if (filters.contains(Expr.Literal.TRUE) && !(calls.isEmpty() && subquery.keys().isEmpty())) {
      return subqueries.answer(subquery, calls, Optional.empty());
    }
    List<Expr> any = List.copyOf(filters);
    AggregateCall passing =
        AggregateCall.COUNT_ROWS.where(
            any.size() == 1 ? any.get(0).conjuncts() : List.of(new Expr.Or(any)));
    Plan answer =
        subqueries.answer(subquery, Plans.concat(calls, List.of(passing)), Optional.empty());
    Expr count = Plans.columns(answer).get(subquery.keys().size() + calls.size());
    return new Plan.Filter(answer, new Expr.Compare(Comparison.GREATER, count, Literals.bigint(0)));
  }

  /** Left-joins each chosen subquery that is not joined yet, which adds no groups. */
  private Plan attachAll(Plan given, Predicate<FactSubquery> chosen, Optional<Plan> wanted) {
    Plan rows = given;
    for (ParentLevels table : parents) {
      if (!starts.containsKey(table)) {
        Plan found = table.table(subqueries);
        int first = Plans.width(rows) + table.own();
        rows =
            attach(
                rows, table, found, Plans.columns(found).subList(0, table.own()), table.ownKeys());
        for (int key : table.higherKeys()) {
          groups.put(key, Plans.columns(rows).get(first++));
        }
      }
    }
    for (Map.Entry<FactSubquery, Use> each : uses.entrySet()) {
      FactSubquery subquery = each.getKey();
      if (!starts.containsKey(subquery) && chosen.test(subquery)) {
        Plan answer =
            subqueries.answer(
                subquery, each.getValue().calls(), wanted.flatMap(all -> keysIn(all, subquery)));
        List<Integer> positions =
            slice.sets().isEmpty()
                ? subquery.keys()
                : Plans.concat(subquery.keys(), List.of(slice.keys().size()));
        rows = attach(rows, subquery, answer, subquery.groupColumns(answer), positions);
      }
    }
    return rows;
  }

  /** The values of a subquery's keys in {@code rows}, as literals if those rows are literals. */
  private Optional<Plan> keysIn(Plan rows, FactSubquery subquery) {
    List<Expr> keys = subquery.keys().stream().map(this::group).toList();
    if (keys.isEmpty() || Plans.read(keys).length() > Plans.width(rows)) {
      return Optional.empty();
    }
    Plan projected = Plans.project(rows, keys);
    return Optional.of(
        rows instanceof Plan.Rows
            ? subqueries.facts().queries().materialize(projected)
            : projected);
  }

  private Plan attach(
      Plan rows, Object source, Plan part, List<Expr> keys, List<Integer> positions) {
    int start = Plans.width(rows);
    starts.put(source, start);
    return Plans.join(
        Plan.Join.Kind.LEFT,
        rows,
        part,
        Plans.notDistinct(
            positions.stream().map(this::group).toList(),
            Plans.map(keys, key -> Plans.shift(key, start))));
  }

  private Expr group(int position) {
    return Objects.requireNonNull(groups.get(position));
  }

  /** Resolves the slots in a value. That of a subquery which is not joined yet becomes NULL. */
  private Expr fill(Expr value, List<Expr> columns) {
    if (!(value instanceof Expr.ColumnRef column)) {
      return value.mapOperands(operand -> fill(operand, columns));
    }
    if (column.equals(SET)) {
      return group(slice.keys().size());
    }
    Slot slot = slots.get(column.index() - 1);
    Integer start = starts.get(slot.source());
    return start == null
        ? new Expr.Literal(null, value.type())
        : columns.get(start + slot.column());
  }
}
