package io.cuboid.planner.fact;

import static io.cuboid.spi.expr.AggregateCall.COUNT_ROWS;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Aggregates over a dimension table, which is link number {@code link} of a fact. The join repeats
 * each of its rows once for every matching fact row, so a plain SUM would count it too often.
 * {@code SUM(x) PER alias} counts each row once in a group.
 */
public record SymmetricAggregates(Fact fact, int link) {

  /** Aggregates that need no PER, besides those that {@link AggregateCall#ignoresRepeats}. */
  private static final Set<String> DUPLICATE_INSENSITIVE =
      Set.of(
          "any_value",
          "first",
          "last",
          "arg_min",
          "arg_max",
          "bool_and",
          "bool_or",
          "bit_and",
          "bit_or");

  /** The form of {@code call PER alias} in a bound measure. Link -1 is the fact table itself. */
  public static Expr per(Expr call, int link) {
    return new Expr.Call(Syntax.PER, List.of(call, Literals.integer(link)), call.type(), true);
  }

  /**
   * Replaces each aggregate in a measure. {@code replacement} gets the call's index in the fact,
   * and the link that its {@code PER} names, if any.
   */
  public static Expr substitute(Expr measure, BiFunction<Integer, OptionalInt, Expr> replacement) {
    if (measure instanceof Expr.Call call && call.function().equals(Syntax.PER)) {
      Object link = ((Expr.Literal) call.operands().get(1)).value();
      return replacement.apply(
          ((Expr.ColumnRef) call.operands().get(0)).index(),
          OptionalInt.of(Objects.requireNonNull((Long) link).intValue()));
    }
    return measure instanceof Expr.ColumnRef call
        ? replacement.apply(call.index(), OptionalInt.empty())
        : measure.mapOperands(operand -> substitute(operand, replacement));
  }

  /** The indexes of the calls that a measure reads without a {@code PER}. */
  public static IntStream callsWithoutPer(Expr measure) {
    if (measure instanceof Expr.ColumnRef call) {
      return IntStream.of(call.index());
    }
    return measure instanceof Expr.Call call && call.function().equals(Syntax.PER)
        ? IntStream.empty()
        : measure.operands().stream().flatMapToInt(SymmetricAggregates::callsWithoutPer);
  }

  /** Whether a measure has a {@code PER} on a joined table, which rollups cannot store. */
  public static boolean isPerLink(Expr measure) {
    return measure
        .walk()
        .anyMatch(
            part ->
                part instanceof Expr.Call call
                    && call.function().equals(Syntax.PER)
                    && !call.operands().get(1).equals(Literals.integer(-1)));
  }

  /**
   * The joined table that determines everything a call reads, if there is one and duplicates of its
   * rows would change the result.
   */
  public static OptionalInt onlyLink(StarJoin star, AggregateCall call) {
    BitSet read = Plans.read(call.expressions().toList());
    return call.ignoresRepeats()
            || DUPLICATE_INSENSITIVE.contains(call.function())
            || Plans.read(call.arguments()).isEmpty()
        ? OptionalInt.empty()
        : read.stream()
            .map(star::linkOf)
            .filter(link -> link >= 0 && determines(star, link, read))
            .findFirst();
  }

  /**
   * Whether a link's row determines some columns: they are its own, or belong to tables that are
   * joined through it alone.
   */
  public static boolean determines(StarJoin star, int link, BitSet columns) {
    for (int other : columns.stream().map(star::linkOf).filter(each -> each != link).toArray()) {
      if (other < 0 || !determines(star, link, star.joinedOn(other))) {
        return false;
      }
    }
    return true;
  }

  /** Whether the data has a row of the joined table that several fact rows match. */
  public boolean occurs(FactReader facts, Hints hints) {
    AggregateRequest counts =
        AggregateRequest.of(fact, identity(), List.of(COUNT_ROWS), hints).where(matched());
    return new FanOutCheck(facts.queries()).firstRepeated(facts.answer(counts)).isPresent();
  }

  /** The conditions under which a fact row has a match in the table; none for an inner join. */
  public List<Expr> matched() {
    StarJoin.Link joined = fact.star().links().get(link);
    return joined.kind() == Plan.Join.Kind.LEFT ? joined.conditions() : List.of();
  }

  /**
   * Plans a request with each of the table's rows counted once in each group: it groups by the
   * table's key as well, and then aggregates again.
   *
   * @param answers plans the first aggregation, which has the request's keys and then more
   */
  public Plan countingRowsOnce(AggregateRequest request, Function<AggregateRequest, Plan> answers) {
    List<Expr> columns = fact.columns();
    BitSet read = Plans.read(identity());
    request.calls().forEach(call -> read.or(Plans.read(unfiltered(call).expressions().toList())));
    int keys = request.keys().size();
    List<Integer> more = IntStream.range(keys, keys + read.cardinality()).boxed().toList();
    List<AggregateCall> counts =
        request.calls().stream()
            .map(call -> COUNT_ROWS.where(call.conditions()))
            .distinct()
            .toList();
    List<Expr> finer = Plans.concat(request.keys(), read.stream().mapToObj(columns::get).toList());
    List<List<Integer>> sets = request.sets().stream().map(set -> Plans.concat(set, more)).toList();
    Plan distinct = answers.apply(request.groupedBy(finer, sets).withCalls(counts));

    List<Expr> at = Plans.columns(distinct);
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : request.calls()) {
      Expr count = at.get(keys + more.size() + counts.indexOf(COUNT_ROWS.where(call.conditions())));
      calls.add(
          unfiltered(call)
              .map(value -> value.renumber(column -> keys + read.get(0, column).cardinality()))
              .where(List.of(new Expr.Compare(Comparison.GREATER, count, Literals.bigint(0)))));
    }
    List<Expr> set = at.subList(keys + more.size() + counts.size(), at.size());
    Plan merged = Plans.aggregate(distinct, Plans.concat(at.subList(0, keys), set), calls);
    List<Expr> outputs = new ArrayList<>(Plans.columns(merged));
    if (!set.isEmpty()) {
      outputs.add(outputs.remove(keys));
    }
    return Plans.project(merged, outputs);
  }

  private static AggregateCall unfiltered(AggregateCall call) {
    return new AggregateCall(
        call.metadata(),
        call.arguments(),
        call.distinct(),
        Expr.Literal.TRUE,
        call.order(),
        call.type());
  }

  /**
   * The table's columns that the star join's conditions read. They identify a row, since {@link
   * FanOutCheck} refuses two rows that match the same fact row.
   */
  private List<Expr> identity() {
    StarJoin star = fact.star();
    return Plans.read(star.conditions().toList()).stream()
        .filter(column -> star.linkOf(column) == link)
        .mapToObj(fact.columns()::get)
        .toList();
  }
}
