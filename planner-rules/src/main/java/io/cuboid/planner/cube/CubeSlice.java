package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The joins, filters and grouping that a query applies to a cube. Its expressions read the cube's
 * columns, and then those of the joined tables.
 *
 * @param keys the grouping keys, by their positions in the query
 * @param sets the grouping sets; empty for a plain GROUP BY
 */
record CubeSlice(
    Cube cube, StarJoin star, Map<Integer, Expr> keys, List<List<Integer>> sets, Hints hints) {
  static CubeSlice of(
      Cube cube, StarJoin star, List<Expr> keys, List<List<Integer>> sets, Hints hints) {
    Map<Integer, Expr> byPosition = new TreeMap<>();
    keys.forEach(key -> byPosition.put(byPosition.size(), key));
    return new CubeSlice(cube, star, byPosition, sets, hints);
  }

  /** The dimensions that it groups, filters or joins by. */
  BitSet dimensions() {
    return Plans.read(Stream.concat(keys.values().stream(), star.conditions()).toList())
        .get(0, cube.width());
  }

  /** The indexes of its grouping sets. A plain GROUP BY counts as one set. */
  List<Integer> setNumbers() {
    return IntStream.range(0, Math.max(1, sets.size())).boxed().toList();
  }

  /** The positions of a set's keys. */
  List<Integer> keysOf(int set) {
    return keys.keySet().stream()
        .filter(key -> sets.isEmpty() || sets.get(set).contains(key))
        .toList();
  }

  /** Adds grouping keys, by position, to some of the sets. */
  CubeSlice alsoBy(Map<Integer, Expr> more, List<Integer> inSets) {
    Map<Integer, Expr> all = new TreeMap<>(keys);
    all.putAll(more);
    List<List<Integer>> grown = new ArrayList<>(sets);
    inSets.stream()
        .filter(set -> !sets.isEmpty())
        .forEach(set -> grown.set(set, Plans.concat(sets.get(set), List.copyOf(more.keySet()))));
    return new CubeSlice(cube, star, all, grown, hints);
  }

  /**
   * The slice from which {@link ParentLevels} are read: a plain GROUP BY on {@code otherKeys}. It
   * keeps only the filters on the hierarchy's levels and, if a level depends on time, those on
   * time.
   */
  CubeSlice byLevels(
      Map<Integer, Expr> otherKeys, List<Integer> levels, Predicate<Expr> readsTime) {
    boolean ofTime = levels.stream().map(cube::column).anyMatch(readsTime);
    List<Expr> filters =
        star.filters().stream()
            .filter(filter -> filter.references().length() <= cube.width())
            .filter(
                filter ->
                    filter.references().stream().allMatch(levels::contains)
                        || (ofTime && readsTime.test(filter)))
            .toList();
    StarJoin joins = star.mapLinks(StarJoin.Link::keepingAllRows).withFilters(filters);
    return new CubeSlice(cube, joins, otherKeys, List.of(), hints);
  }

  /** This slice without the keys, joins and filters that read the ignored dimensions. */
  CubeSlice ignoring(BitSet ignored) {
    Map<Integer, Expr> kept = new TreeMap<>(keys);
    kept.values().removeIf(key -> isDropped(List.of(key), ignored));
    StarJoin joins =
        star.mapLinks(link -> isDropped(link.conditions(), ignored) ? link.disabled() : link)
            .withFilters(without(star.filters(), ignored));
    return new CubeSlice(cube, joins, kept, sets, hints);
  }

  List<Expr> without(List<Expr> conditions, BitSet ignored) {
    return conditions.stream()
        .filter(condition -> !isDropped(List.of(condition), ignored))
        .toList();
  }

  /**
   * Whether IGNORING drops a key or condition. One that also reads another dimension is an error,
   * unless every set groups by that dimension.
   */
  private boolean isDropped(List<Expr> values, BitSet ignored) {
    BitSet read = Plans.read(values);
    for (int link = star.links().size() - 1; link >= 0; link--) {
      if (!read.get(star.start(link), star.start(link + 1)).isEmpty()) {
        read.or(Plans.read(star.links().get(link).conditions()));
      }
    }
    if (!read.intersects(ignored)) {
      return false;
    }
    for (int other : read.stream().toArray()) {
      if (cube.isDimension(other) && !ignored.get(other) && !isAlwaysGrouped(other)) {
        read.and(ignored);
        throw SqlState.MISUSED_MEASURE.error(
            "IGNORING cannot take '%1$s' out of an expression that also reads '%2$s'; use them apart, or group by '%2$s'"
                .formatted(cube.nameOf(read.nextSetBit(0)), cube.nameOf(other)));
      }
    }
    return true;
  }

  private boolean isAlwaysGrouped(int dimension) {
    return keys.entrySet().stream()
        .anyMatch(
            key ->
                key.getValue().equals(cube.column(dimension))
                    && sets.stream().allMatch(set -> set.contains(key.getKey())));
  }

  /** This slice as a request to one fact, without aggregate calls. */
  AggregateRequest on(Fact fact) {
    List<Integer> positions = List.copyOf(keys.keySet());
    UnaryOperator<Expr> rewrite = value -> rewrite(value, fact);
    return new AggregateRequest(
        fact,
        inheritedPeriodsJoin(fact).then(star.rewritten(fact.star().width(), rewrite)),
        Plans.map(List.copyOf(keys.values()), rewrite),
        sets.stream()
            .map(set -> set.stream().map(positions::indexOf).filter(key -> key >= 0).toList())
            .toList(),
        List.of(),
        hints);
  }

  /**
   * Rewrites an expression of the slice for {@link #on}. The columns there are the fact's star
   * join, then its inherited periods, then the query's joined tables.
   */
  Expr rewrite(Expr value, Fact fact) {
    if (!(value instanceof Expr.ColumnRef column)) {
      return value.mapOperands(operand -> rewrite(operand, fact));
    }
    int inherited = cube.inheritedPeriods(fact).indexOf(column.index());
    if (inherited >= 0) {
      return new Expr.ColumnRef(fact.star().width() + 1 + inherited, value.type());
    }
    return column.index() < cube.width()
        ? fact.rewrite(value)
        : Plans.shift(value, inheritedPeriodsJoin(fact).width() - cube.width());
  }

  /**
   * A join on the day to an empty table of the inherited periods, which {@link
   * TimeDimensions#withInheritedPeriods} fills.
   */
  private StarJoin inheritedPeriodsJoin(Fact fact) {
    int width = fact.star().width();
    List<Integer> inherited = cube.inheritedPeriods(fact);
    if (inherited.isEmpty()) {
      return StarJoin.empty(width);
    }
    List<Column> columns = new ArrayList<>(List.of(new Column("day", Type.DATE)));
    inherited.stream().map(cube.columns()::get).forEach(columns::add);
    Expr day = cube.timeOf(fact).as(Type.DATE);
    Expr on = new Expr.Compare(Comparison.EQUAL, day, new Expr.ColumnRef(width, Type.DATE));
    StarJoin.Link link =
        new StarJoin.Link(Plan.Join.Kind.LEFT, new Plan.Rows(columns, List.of()), List.of(on));
    return new StarJoin(width, List.of(link), List.of());
  }
}
