package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Plans an aggregation under a time metric, in which groups read other days than their own. The
 * fact is aggregated by day, or by a longer period if groups read only whole ones, and joined to a
 * bridge table that says which group reads which.
 */
public final class TimeMetricAggregation {
  /**
   * If a day is read by more groups than this on average, distinct counts merge bitmaps and not
   * values.
   */
  private static final int MAX_GROUPS_PER_DAY = 2;

  private final FactDays factDays;
  private final FactReader facts;
  private final TimeAxis axis;
  private final AggregateRequest request;
  private final List<Integer> timeKeys;
  private final List<TimeStep> steps;
  private final List<Expr> declared;
  private final DateSpine spine;
  private final DayGroups dayGroups;

  /**
   * A bridge table, and how the fact is joined to it.
   *
   * @param table a plan of a group's number and a value for each of {@code keys}
   * @param range conditions that skip the fact's days which no group reads
   * @param overlaps whether many groups read the same rows
   */
  private record Bridge(Plan table, List<Expr> keys, List<Expr> range, boolean overlaps) {
    /** Limits a request to the range, and adds the bridge's keys to its own. */
    AggregateRequest narrow(AggregateRequest request) {
      return request.where(range).groupedBy(Plans.concat(request.keys(), keys), List.of());
    }
  }

  /**
   * All expressions are over the request's columns.
   *
   * @param timeKeys the positions of the keys that are functions of the day
   * @param written the steps, outermost first, whose filters test only the day
   * @param lastDay where a time filter without an upper bound ends
   * @param declared the fact's declared periods that the query uses, by which a rollup might be
   *     grouped
   */
  public TimeMetricAggregation(
      FactDays factDays,
      TimeAxis axis,
      AggregateRequest request,
      List<Integer> timeKeys,
      List<TimeStep> written,
      LocalDate lastDay,
      List<Expr> declared) {
    this.factDays = factDays;
    this.axis = axis;
    this.request = request;
    this.timeKeys = timeKeys;
    this.declared = declared;
    facts = factDays.facts();
    List<TimeStep> all =
        written.stream()
            .map(step -> step instanceof TimeStep.Balance ? step : step.map(axis::overSpine))
            .toList();
    // A FILTER outside all other steps acts like the query's own filter.
    steps = all.stream().dropWhile(TimeStep.Filter.class::isInstance).toList();
    List<Expr> filters = new ArrayList<>(axis.filters(request.star()));
    all.subList(0, all.size() - steps.size()).forEach(step -> filters.addAll(step.expressions()));
    List<Expr> keys = keys(timeKeys);
    List<Expr> read = new ArrayList<>(Plans.map(declared, axis::overSpine));
    Stream.of(keys, filters, axis.matches()).forEach(read::addAll);
    steps.stream()
        .filter(step -> !step.isPerValue())
        .forEach(step -> read.addAll(step.expressions()));
    spine =
        new DateSpine(factDays, axis, steps.stream().mapToInt(TimeStep::yearsSpanned).sum(), read);
    dayGroups = new DayGroups(spine, keys, filters, axis.matches(), Days.number(lastDay), steps);
  }

  /**
   * The request's plan.
   *
   * @param wanted the values of its leading keys, if only those groups are needed
   */
  public Plan answer(Optional<Plan> wanted) {
    int listed = nextPerValue(0);
    TimeGroups groups = new TimeGroups(request, timeKeys, keys -> read(keys, listed, wanted));
    AggregateRequest withoutTime =
        request
            .withStar(axis.withoutDayConditions(request.star()))
            .where(among(wanted))
            .groupedBy(groups.otherKeys(), List.of());
    List<Bridge> candidates =
        listed == steps.size() ? literalBridges(groups.days()) : List.of(balances(groups, listed));

    List<AggregateCall> counts =
        request.calls().stream().filter(FactReader::isDistinctCount).toList();
    AggregateRequest bitmaps =
        withoutTime.withCalls(counts.stream().map(FactReader::bitmapOf).toList());
    // Bitmaps pay off if a rollup has them, or if many groups read the same days.
    Optional<Bridge> forBitmaps =
        counts.isEmpty()
            ? Optional.empty()
            : candidates.stream()
                .filter(each -> facts.fromRollup(each.narrow(bitmaps)).isPresent())
                .findFirst()
                .or(
                    () ->
                        Optional.of(candidates.get(0))
                            .filter(best -> best.overlaps() && wanted.isEmpty()));
    if (forBitmaps.isEmpty()) {
      return groups.labelled(merged(withoutTime, candidates, groups, wanted));
    }
    List<AggregateCall> others =
        request.calls().stream().filter(call -> !counts.contains(call)).toList();
    Bridge bridge = forBitmaps.get();
    Plan counted =
        new BitmapDistinctCounts(groups.days().days().size(), facts.functions())
            .of(
                facts.answer(bridge.narrow(bitmaps)),
                withoutTime.keys().size(),
                bridge.table(),
                groups.sets());
    return groups.labelled(
        joinDistinctCounts(
            merged(withoutTime.withCalls(others), candidates, groups, wanted),
            counted,
            1 + withoutTime.keys().size()));
  }

  /**
   * A plan of a group's number, the request's keys and calls, and the grouping set's index if there
   * are sets.
   */
  private Plan merged(
      AggregateRequest withoutTime,
      List<Bridge> candidates,
      TimeGroups groups,
      Optional<Plan> wanted) {
    Function<Bridge, TwoPhaseAggregation> stages =
        candidate -> TwoPhaseAggregation.of(candidate.narrow(withoutTime), facts.functions());
    Bridge bridge =
        candidates.stream()
            .filter(candidate -> stages.apply(candidate).isInRollup(facts))
            .findFirst()
            .orElse(candidates.get(0));
    Plan partial = stages.apply(bridge).from(facts);
    List<Expr> columns = Plans.columns(partial);
    List<Expr> read = Plans.references(bridge.table().types(), columns.size());
    int others = withoutTime.keys().size();
    List<Expr> own = columns.subList(others, others + read.size() - 1);
    List<Expr> on = Plans.notDistinct(own, read.subList(1, read.size()));
    Plan rows = Plans.join(Plan.Join.Kind.INNER, partial, bridge.table(), on);
    List<Expr> keys = Plans.concat(read.subList(0, 1), columns.subList(0, others));
    if (wanted.isPresent()) {
      Plan numbered = groups.numbered(wanted.get());
      List<Expr> partners = Plans.references(numbered.types(), Plans.width(rows));
      List<Expr> isWanted = Plans.notDistinct(keys.subList(0, partners.size()), partners);
      rows = Plans.join(Plan.Join.Kind.INNER, rows, numbered, isWanted);
    }
    return stages.apply(bridge).merge().apply(rows, keys, groups.sets());
  }

  /**
   * Joins the distinct counts to the other aggregates, and restores the request's order of calls.
   */
  private Plan joinDistinctCounts(Plan merged, Plan counted, int keys) {
    List<Expr> left = Plans.columns(merged);
    List<Expr> right = Plans.references(counted.types(), left.size());
    List<Expr> outputs = new ArrayList<>(left.subList(0, keys));
    List<Expr> on = new ArrayList<>(Plans.notDistinct(outputs, right.subList(0, keys)));
    Iterator<Expr> others = left.listIterator(keys);
    Iterator<Expr> counts = right.listIterator(keys);
    request
        .calls()
        .forEach(call -> outputs.add((FactReader.isDistinctCount(call) ? counts : others).next()));
    if (others.hasNext()) {
      outputs.add(others.next());
      on.add(new Expr.Compare(Comparison.EQUAL, outputs.get(outputs.size() - 1), counts.next()));
    }
    return Plans.project(Plans.join(Plan.Join.Kind.INNER, merged, counted, on), outputs);
  }

  private Map<List<Expr.Literal>, RoaringBitmap> read(
      List<Integer> keys, int end, Optional<Plan> wanted) {
    Predicate<List<Expr.Literal>> isWanted = label -> true;
    if (wanted.orElse(null) instanceof Plan.Rows rows) {
      Set<List<Expr>> labels =
          rows.rows().stream()
              .map(row -> keys.stream().map(row::get).toList())
              .collect(Collectors.toSet());
      isWanted = label -> labels.contains(List.<Expr>copyOf(label));
    }
    Map<List<Expr.Literal>, RoaringBitmap> read =
        new LinkedHashMap<>(dayGroups.read(keys(keys), end, isWanted));
    read.replaceAll((label, days) -> RoaringBitmap.and(days, factDays.days()));
    return read;
  }

  /** IN conditions on the keys other than time, if the wanted groups are literal rows. */
  private List<Expr> among(Optional<Plan> wanted) {
    if (!(wanted.orElse(null) instanceof Plan.Rows rows)) {
      return List.of();
    }
    List<Expr> conditions = new ArrayList<>();
    for (int key = 0; key < rows.columns().size(); key++) {
      int position = key;
      List<Expr.Literal> values =
          rows.rows().stream().map(row -> (Expr.Literal) row.get(position)).distinct().toList();
      if (!timeKeys.contains(key)
          && !values.isEmpty()
          && values.stream().allMatch(value -> value.value() != null)) {
        conditions.add(new Expr.In(request.keys().get(key), values));
      }
    }
    return conditions;
  }

  private List<Expr> keys(List<Integer> positions) {
    return positions.stream().map(request.keys()::get).map(axis::overSpine).toList();
  }

  private int nextPerValue(int from) {
    return IntStream.range(from, steps.size())
        .filter(step -> steps.get(step).isPerValue())
        .findFirst()
        .orElse(steps.size());
  }

  /** The possible bridges, by period or by day. The first is the best if no rollup matches any. */
  private List<Bridge> literalBridges(DayBridgeTable table) {
    RoaringBitmap all = table.allDays();
    List<Bridge> candidates = new ArrayList<>();
    if (!all.isEmpty()) {
      for (TimeGrain grain :
          List.of(TimeGrain.MONTH, TimeGrain.WEEK, TimeGrain.QUARTER, TimeGrain.YEAR)) {
        Expr unit = new Expr.Literal(grain.toString(), Type.VARCHAR);
        Expr period = facts.functions().bindScalar("date_trunc", List.of(unit, axis.day()));
        byPeriod(table, period)
            .ifPresent(rows -> candidates.add(bridge(rows, period, range(all, grain))));
      }
    }
    boolean overlaps = table.pairs() > MAX_GROUPS_PER_DAY * all.getLongCardinality();
    candidates.add(
        new Bridge(table.byDay(), List.of(axis.day()), range(all, TimeGrain.DAY), overlaps));
    for (Expr period : factDays.hasUndatedRows() ? List.<Expr>of() : declared) {
      byPeriod(table, period).ifPresent(rows -> candidates.add(bridge(rows, period, List.of())));
    }
    return candidates;
  }

  private Optional<Plan.Rows> byPeriod(DayBridgeTable table, Expr period) {
    return table.byPeriod(
        period.type(), spine.split(List.of(axis.overSpine(period)), factDays.days()));
  }

  private static Bridge bridge(Plan.Rows table, Expr period, List<Expr> range) {
    long periods = table.rows().stream().map(row -> row.get(1)).distinct().count();
    return new Bridge(
        table, List.of(period), range, table.rows().size() > MAX_GROUPS_PER_DAY * periods);
  }

  private Bridge balances(TimeGroups groups, int first) {
    SemiAdditiveDays balances =
        new SemiAdditiveDays(groups.days().byDay(), List.of(), groups.days().allDays());
    for (int step = first; step < steps.size(); step = nextPerValue(step + 1)) {
      AggregateRequest byDay =
          AggregateRequest.of(request.fact(), List.of(axis.day()), List.of(), request.hints())
              .where(range(balances.days(), TimeGrain.DAY));
      balances =
          balances
              .pick((TimeStep.Balance) steps.get(step), byDay, facts)
              .move(dayGroups.mapping(), step + 1, nextPerValue(step + 1), factDays.days());
    }
    return new Bridge(
        balances.table(),
        Plans.concat(List.of(axis.day()), balances.dimensions()),
        range(balances.days(), TimeGrain.DAY),
        false);
  }

  /**
   * Conditions that limit the fact to the whole units around {@code days}. A bound that excludes no
   * row is omitted.
   */
  private List<Expr> range(RoaringBitmap days, TimeGrain unit) {
    if (days.isEmpty()) {
      return List.of(Expr.Literal.FALSE);
    }
    List<Expr> range = new ArrayList<>();
    if (days.first() > factDays.days().first()) {
      range.add(
          new Expr.Compare(
              Comparison.GREATER_OR_EQUAL,
              axis.day(),
              Days.literal(Days.start(unit, days.first()))));
    }
    if (days.last() < factDays.days().last()) {
      int after = Days.number(unit.plus(unit.start(Days.date(days.last())), 1));
      range.add(new Expr.Compare(Comparison.LESS, axis.day(), Days.literal(after)));
    }
    return range;
  }
}
