package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Numbers the combinations of time keys in each of a request's grouping sets. The fact is
 * aggregated by that number and the other keys, and the time keys' values are joined back last.
 */
final class TimeGroups {
  private static final int FIRST_KEY = 3;

  private final AggregateRequest request;
  private final List<Integer> timeKeys;
  private final List<Integer> otherKeys;
  private final List<List<Integer>> otherSets = new ArrayList<>();
  private final Map<Expr.Literal, RoaringBitmap> days = new LinkedHashMap<>();

  /**
   * Rows of a group's number, its set's index in {@code otherSets}, its set's index in the request,
   * and its time keys.
   */
  private final List<List<Expr>> labels = new ArrayList<>();

  /**
   * {@code timeKeys} are positions among the request's keys.
   *
   * @param read given some of those keys, the days that each combination of their values reads
   */
  TimeGroups(
      AggregateRequest request,
      List<Integer> timeKeys,
      Function<List<Integer>, Map<List<Expr.Literal>, RoaringBitmap>> read) {
    this.request = request;
    this.timeKeys = timeKeys;
    List<Integer> all = IntStream.range(0, request.keys().size()).boxed().toList();
    otherKeys = all.stream().filter(key -> !timeKeys.contains(key)).toList();
    List<List<Integer>> sets = request.sets().isEmpty() ? List.of(all) : request.sets();
    Map<List<Integer>, Map<List<Expr.Literal>, Expr.Literal>> numbered = new HashMap<>();
    for (int set = 0; set < sets.size(); set++) {
      List<Integer> ofTime = timeKeys.stream().filter(sets.get(set)::contains).toList();
      Expr inRequest = Literals.integer(set);
      Expr inOthers = Literals.integer(otherSet(sets.get(set)));
      numbered
          .computeIfAbsent(ofTime, keys -> number(read.apply(keys)))
          .forEach(
              (values, number) ->
                  labels.add(
                      Plans.concat(List.of(number, inOthers, inRequest), keys(ofTime, values))));
    }
  }

  private int otherSet(List<Integer> set) {
    List<Integer> positions =
        IntStream.rangeClosed(0, otherKeys.size())
            .filter(at -> at == 0 || set.contains(otherKeys.get(at - 1)))
            .boxed()
            .toList();
    return ((Expr.ColumnRef) Plans.slot(otherSets, positions, Type.INTEGER)).index();
  }

  private Map<List<Expr.Literal>, Expr.Literal> number(
      Map<List<Expr.Literal>, RoaringBitmap> groups) {
    Map<List<Expr.Literal>, Expr.Literal> numbers = new LinkedHashMap<>();
    groups.forEach(
        (values, read) -> {
          if (!read.isEmpty()) {
            Expr.Literal number = Literals.integer(days.size());
            numbers.put(values, number);
            days.put(number, read);
          }
        });
    return numbers;
  }

  private List<Expr.Literal> keys(List<Integer> ofSet, List<Expr.Literal> values) {
    return timeKeys.stream()
        .map(
            key ->
                ofSet.contains(key)
                    ? values.get(ofSet.indexOf(key))
                    : new Expr.Literal(null, request.keys().get(key).type()))
        .toList();
  }

  DayBridgeTable days() {
    return new DayBridgeTable(Type.INTEGER, days);
  }

  List<Expr> otherKeys() {
    return otherKeys.stream().map(request.keys()::get).toList();
  }

  /** The grouping sets over the group's number and the other keys; empty for a plain GROUP BY. */
  List<List<Integer>> sets() {
    return request.sets().isEmpty() ? List.of() : otherSets;
  }

  /**
   * Turns rows of the request's leading keys into distinct rows of the group's number and the keys
   * other than time.
   */
  Plan numbered(Plan groups) {
    List<Expr> keys = Plans.columns(groups);
    List<Expr> label = Plans.references(labels().types(), keys.size());
    List<Expr> ofTime = timeKeys.stream().map(keys::get).toList();
    List<Expr> on = Plans.notDistinct(ofTime, label.subList(FIRST_KEY, label.size()));
    Plan joined = Plans.join(Plan.Join.Kind.INNER, groups, labels(), on);
    List<Expr> others = otherKeys.stream().filter(key -> key < keys.size()).map(keys::get).toList();
    return Plans.aggregate(joined, Plans.concat(label.subList(0, 1), others), List.of());
  }

  /**
   * Replaces the group's number by the time keys in an aggregation by {@link #sets()}, which gives
   * the request's layout.
   */
  Plan labelled(Plan aggregated) {
    List<Expr> own = Plans.columns(aggregated);
    List<Expr> label = Plans.references(labels().types(), own.size());
    List<Expr> on = new ArrayList<>();
    on.add(new Expr.Compare(Comparison.EQUAL, own.get(0), label.get(0)));
    List<Expr> outputs = new ArrayList<>();
    for (int key = 0; key < request.keys().size(); key++) {
      outputs.add(
          timeKeys.contains(key)
              ? label.get(FIRST_KEY + timeKeys.indexOf(key))
              : own.get(1 + otherKeys.indexOf(key)));
    }
    int firstCall = 1 + otherKeys.size();
    outputs.addAll(own.subList(firstCall, firstCall + request.calls().size()));
    if (!request.sets().isEmpty()) {
      on.add(new Expr.Compare(Comparison.EQUAL, own.get(own.size() - 1), label.get(1)));
      outputs.add(label.get(2));
    }
    return Plans.project(Plans.join(Plan.Join.Kind.INNER, aggregated, labels(), on), outputs);
  }

  private Plan labels() {
    List<Column> columns = new ArrayList<>();
    List.of("reader", "set", "grouping_set")
        .forEach(name -> columns.add(new Column(name, Type.INTEGER)));
    timeKeys.forEach(key -> columns.add(new Column("period", request.keys().get(key).type())));
    return new Plan.Rows(columns, labels);
  }
}
