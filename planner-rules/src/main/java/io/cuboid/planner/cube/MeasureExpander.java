package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.AggregateDecomposition;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Rewrites measures and metrics as expressions over the results of {@link FactSubquery}s, which it
 * registers with a {@link FactSubqueryJoin}. One instance serves one aggregation of a cube.
 */
final class MeasureExpander {
  private final CubeSlice slice;
  private final boolean asTable;
  private final Cube cube;
  private final FactReader facts;
  private final FactSubqueryPlanner subqueries;
  private final FactSubqueryJoin join;
  private int nextKey;

  /**
   * With {@code asTable}, the cube is read as a table: every fact's rows show, with NULL for a
   * dimension that the fact lacks.
   */
  MeasureExpander(CubeSlice slice, boolean asTable, FactReader facts) {
    this.slice = slice;
    this.asTable = asTable;
    this.facts = facts;
    cube = slice.cube();
    cube.requireFactsOf(slice.dimensions());
    subqueries = new FactSubqueryPlanner(cube, facts, slice.hints());
    join = new FactSubqueryJoin(slice, subqueries);
    nextKey = slice.keys().size() + 1;
  }

  FactSubqueryJoin join() {
    return join;
  }

  /**
   * Expands a formula over measures and metrics, counting only the rows that pass {@code
   * conditions}.
   */
  Expr value(Expr formula, List<Expr> conditions) {
    return value(formula, MeasureContext.of(slice).where(conditions));
  }

  /** An aggregate of dimensions, such as {@code COUNT(*)}, over the rows of the first fact. */
  Expr overFirstFact(AggregateCall call) {
    Fact fact = cube.firstFact();
    BitSet read = Plans.read(call.expressions().toList()).get(0, cube.width());
    cube.requireFactsOf(read);
    read.or(slice.dimensions());
    int missing = cube.missingFrom(fact, read).nextSetBit(0);
    if (missing >= 0) {
      throw SqlState.MISUSED_MEASURE.error(
          "COUNT(*) and sums of dimensions go over the rows of the first fact, '%s', which lacks '%s'; use a measure of a fact that has it"
              .formatted(fact.name(), cube.nameOf(missing)));
    }
    return slot(
        new FactSubqueryPlanner.MeasureInput(FactSubqueryPlanner.plain(slice, fact), List.of()),
        call.map(value -> slice.rewrite(value, fact)),
        MeasureContext.of(slice));
  }

  private Expr value(Expr formula, MeasureContext context) {
    if (formula instanceof Expr.ColumnRef column) {
      cube.requireFactsOf(formula.references());
      return cube.attributes().get(column.index()).role() == Cube.Role.METRIC
          ? value(cube.column(column.index()), context)
          : measure(column, context);
    }
    if (!CubeFunctions.isModifier(formula)) {
      return formula.mapOperands(operand -> value(operand, context));
    }
    Expr.Call call = (Expr.Call) formula;
    Expr inner = call.operands().get(0);
    FormulaResolver formulas = new FormulaResolver(cube);
    return switch (call.function()) {
      case Syntax.FILTERED -> value(inner, context.where(call.operands().get(1).conjuncts()));
      case Syntax.IGNORING -> value(inner, context.ignoring(formulas.ignored(call)));
      case CubeFunctions.SHARE -> {
        Expr part = value(inner, context);
        Expr whole = shareDenominator(inner, formulas.levels(call), context);
        yield facts.functions().bindScalar("/", List.of(part, whole));
      }
      default -> value(inner, context.then(formulas.step(call), cube.factsReadBy(inner)));
    };
  }

  /**
   * The denominator of SHARE. It depends on which levels of the hierarchy each grouping set has.
   */
  private Expr shareDenominator(Expr measure, List<Integer> levels, MeasureContext context) {
    Map<Integer, Expr> keys = context.slice().keys();
    Map<List<Integer>, List<Integer>> setsByKeys = new LinkedHashMap<>();
    for (int set : context.sets()) {
      List<Integer> ofLevels =
          context.slice().keysOf(set).stream()
              .filter(
                  key ->
                      levels.stream()
                          .anyMatch(Objects.requireNonNull(keys.get(key)).references()::get))
              .toList();
      setsByKeys.computeIfAbsent(ofLevels, unused -> new ArrayList<>()).add(set);
    }
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    setsByKeys.forEach(
        (ofLevels, sets) -> {
          conditions.add(Plans.isAmong(FactSubqueryJoin.SET, sets));
          results.add(parent(measure, levels, ofLevels, context.inSets(sets)));
        });
    int last = results.size() - 1;
    return last == 0
        ? results.get(0)
        : new Expr.Case(conditions.subList(0, last), results.subList(0, last), results.get(last));
  }

  /**
   * A measure at the level above the lowest one that {@code keys} read. If they read no level, it
   * is the measure itself.
   */
  private Expr parent(
      Expr measure, List<Integer> levels, List<Integer> keys, MeasureContext context) {
    Map<Integer, Expr> lookUp = new TreeMap<>(context.slice().keys());
    lookUp.keySet().retainAll(keys);
    BitSet read = Plans.read(List.copyOf(lookUp.values()));
    OptionalInt lowest =
        IntStream.range(0, levels.size()).filter(at -> read.get(levels.get(at))).max();
    if (lowest.isEmpty()) {
      return value(measure, context);
    }
    Map<Integer, Expr> higher = new TreeMap<>();
    levels.subList(0, lowest.getAsInt()).stream()
        .map(cube::column)
        .filter(level -> !lookUp.containsValue(level))
        .forEach(level -> higher.put(nextKey++, level));
    MeasureContext above =
        context.alsoBy(higher).ignoring(cube.column(levels.get(lowest.getAsInt())).references());
    if (higher.isEmpty()) {
      return value(measure, above);
    }
    List<Fact> sourceFacts = cube.factsReadBy(measure);
    lookUp.putAll(higher);
    CubeSlice own = context.slice();
    Predicate<Expr> readsTime =
        value -> sourceFacts.stream().anyMatch(fact -> subqueries.readsTime(value, own, fact));
    CubeSlice byLevels = own.byLevels(lookUp, levels, readsTime);
    Expr known = join.hasParents(new ParentLevels(byLevels, keys.size(), sourceFacts));
    return Plans.onlyIf(known, value(measure, above));
  }

  private Expr measure(Expr.ColumnRef column, MeasureContext context) {
    Fact fact = cube.factsOf(column.index()).get(0);
    String name = cube.nameOf(column.index());
    BitSet dimensions = context.dimensions(context.steps());
    cube.requireFactsOf(dimensions);
    if (!asTable) {
      requireDimensions(fact, name, dimensions);
    }
    new DoubleCountingCheck(cube, facts, slice.hints()).check(column.index());
    Optional<FactSubqueryPlanner.MeasureInput> input =
        subqueries.inputOf(context, fact, name, asTable);
    if (input.isEmpty()) {
      return new Expr.Literal(null, column.type());
    }
    return SymmetricAggregates.substitute(
        Objects.requireNonNull(fact.measures().get(column.index())),
        (index, per) -> {
          AggregateCall call = fact.calls().get(index);
          if (per.orElse(-1) < 0) {
            return slot(input.get(), call, context);
          }
          List<Expr> matched = new SymmetricAggregates(fact, per.getAsInt()).matched();
          return slot(input.get().per(per), call.where(matched), context);
        });
  }

  private void requireDimensions(Fact fact, String measure, BitSet dimensions) {
    int missing = cube.missingFrom(fact, dimensions).nextSetBit(0);
    if (missing >= 0) {
      throw SqlState.MISUSED_MEASURE.error(
          "The measure '%1$s' cannot be grouped or filtered by '%2$s', which its fact '%3$s' lacks; leave '%2$s' out, or write MEASURE(%1$s IGNORING (%2$s))"
              .formatted(measure, cube.nameOf(missing), fact.name()));
    }
  }

  private Expr slot(
      FactSubqueryPlanner.MeasureInput input, AggregateCall call, MeasureContext context) {
    Expr value = join.slot(input, call, setsWithGroups(input.subquery(), context));
    return AggregateDecomposition.orEmptyGroupValue(call, value, facts.functions());
  }

  /**
   * The grouping sets to which a subquery adds groups, as last year's sales do for a product that
   * has none this year. It must group by all of the set's keys, and stay within the query's time
   * filter.
   */
  private List<Integer> setsWithGroups(FactSubquery subquery, MeasureContext context) {
    CubeSlice own = context.slice();
    Fact fact = subquery.request().fact();
    if (asTable || (subquery.steps().isEmpty() && own.star().equals(slice.star()))) {
      return List.of();
    }
    List<Expr> kept = own.star().conditions().toList();
    boolean pastTimeFilter =
        slice
            .star()
            .conditions()
            .anyMatch(each -> !kept.contains(each) && subqueries.readsTime(each, slice, fact));
    Predicate<Integer> isTimeKey =
        key -> subqueries.readsTime(Objects.requireNonNull(own.keys().get(key)), slice, fact);
    return context.sets().stream()
        .filter(set -> own.keysOf(set).equals(slice.keysOf(set)))
        .filter(set -> !pastTimeFilter || own.keysOf(set).stream().noneMatch(isTimeKey))
        .toList();
  }
}
