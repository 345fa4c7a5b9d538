package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Comparison;
import io.cuboid.spi.plan.Expr;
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
 * How a query cuts a cube: its joins and filters, and its groups. Its expressions read the cube's
 * columns and then the links'.
 *
 * @param keys by their positions in the query
 * @param sets none for a plain aggregation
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

  /** The numbers of its grouping sets; a plain aggregation has one. */
  List<Integer> setNumbers() {
    return IntStream.range(0, Math.max(1, sets.size())).boxed().toList();
  }

  /** The positions of a set's keys. */
  List<Integer> keysOf(int set) {
    return keys.keySet().stream()
        .filter(key -> sets.isEmpty() || sets.get(set).contains(key))
        .toList();
  }

  /** This with more keys, by their positions, in some of its sets. */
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
   * A plain grouping by other keys, under just the filters that tell members of a hierarchy apart:
   * those on its levels and, where a level is a period, those on time.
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
    List<StarJoin.Link> links =
        star.links().stream()
            .map(
                link ->
                    link.kind().showsRight()
                        ? new StarJoin.Link(Plan.Join.Kind.LEFT, link.table(), link.conditions())
                        : link.disabled())
            .toList();
    return new CubeSlice(
        cube, new StarJoin(star.centerWidth(), links, filters), otherKeys, List.of(), hints);
  }

  /** This as if it neither grouped nor filtered by some dimensions. */
  CubeSlice ignoring(BitSet ignored) {
    Map<Integer, Expr> kept = new TreeMap<>(keys);
    kept.values().removeIf(key -> isDropped(List.of(key), ignored));
    List<StarJoin.Link> links =
        star.links().stream()
            .map(link -> isDropped(link.conditions(), ignored) ? link.disabled() : link)
            .toList();
    return new CubeSlice(
        cube,
        new StarJoin(star.centerWidth(), links, without(star.filters(), ignored)),
        kept,
        sets,
        hints);
  }

  List<Expr> without(List<Expr> conditions, BitSet ignored) {
    return conditions.stream()
        .filter(condition -> !isDropped(List.of(condition), ignored))
        .toList();
  }

  /**
   * What reads an ignored dimension and others can go if each group has one value of the others.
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
    read.stream()
        .filter(
            column -> cube.isDimension(column) && !ignored.get(column) && !isAlwaysGrouped(column))
        .findFirst()
        .ifPresent(
            other -> {
              read.and(ignored);
              throw SqlState.MISUSED_MEASURE.error(
                  "IGNORING cannot take '%1$s' out of an expression that also reads '%2$s'; use them apart, or group by '%2$s'"
                      .formatted(cube.nameOf(read.nextSetBit(0)), cube.nameOf(other)));
            });
    return true;
  }

  private boolean isAlwaysGrouped(int dimension) {
    return keys.entrySet().stream()
        .anyMatch(
            key ->
                key.getValue().equals(cube.column(dimension))
                    && sets.stream().allMatch(set -> set.contains(key.getKey())));
  }

  /** What it asks of a fact, as yet without calls. */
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

  /** An expression over the fact's star, then the periods that it lacks, then the query's links. */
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

  /** A join on the day to a table of those periods, which {@link TimeDimensions} fills. */
  private StarJoin inheritedPeriodsJoin(Fact fact) {
    int width = fact.star().width();
    List<Integer> inherited = cube.inheritedPeriods(fact);
    if (inherited.isEmpty()) {
      return StarJoin.empty(width);
    }
    List<Column> columns = new ArrayList<>(List.of(new Column("day", Type.DATE)));
    inherited.stream().map(cube.columns()::get).forEach(columns::add);
    Expr day = fact.rewrite(cube.column(cube.time().orElseThrow())).as(Type.DATE);
    Expr on = new Expr.Compare(Comparison.EQUAL, day, new Expr.ColumnRef(width, Type.DATE));
    StarJoin.Link link =
        new StarJoin.Link(Plan.Join.Kind.LEFT, new Plan.Rows(columns, List.of()), List.of(on));
    return new StarJoin(width, List.of(link), List.of());
  }
}
