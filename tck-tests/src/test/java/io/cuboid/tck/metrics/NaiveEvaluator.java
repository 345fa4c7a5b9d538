package io.cuboid.tck.metrics;

import static java.util.stream.Collectors.groupingBy;

import io.cuboid.tck.metrics.Ledger.Fact;
import io.cuboid.tck.metrics.Metric.Balance;
import io.cuboid.tck.metrics.Metric.Filtered;
import io.cuboid.tck.metrics.Metric.Ignoring;
import io.cuboid.tck.metrics.Metric.Measure;
import io.cuboid.tck.metrics.Metric.Named;
import io.cuboid.tck.metrics.Metric.OfTime;
import io.cuboid.tck.metrics.Metric.Ratio;
import io.cuboid.tck.metrics.Metric.Share;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Answers a question from the metrics' definitions, over lists of rows and with no thought for
 * speed. It shares no code with the planner.
 */
final class NaiveEvaluator {
  private final Map<Fact, List<Row>> rows;
  private final String join;
  private final Question question;

  /** Says that Cuboid must refuse the question. */
  static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /**
   * What a measure is evaluated under.
   *
   * @param keys those of the grouping set at hand, among {@code allKeys}
   * @param modifiers the FILTERs and time metrics around it, outermost first
   */
  private record Scope(
      List<Attribute> keys,
      List<Attribute> allKeys,
      List<Attribute> filters,
      List<Metric> modifiers) {
    Scope inside(Metric modifier) {
      return new Scope(keys, allKeys, filters, plus(modifiers, modifier));
    }

    Scope ignoring(List<String> dimensions) {
      Predicate<Attribute> kept = each -> !dimensions.contains(each.dimension);
      return new Scope(
          only(keys, kept),
          only(allKeys, kept),
          only(filters, kept),
          only(
              modifiers,
              each -> !(each instanceof Filtered filtered) || kept.test(filtered.condition())));
    }
  }

  /** The rows that each group of a scope's keys reads of a fact. */
  private record Term(Fact fact, Scope scope, Map<List<Object>, List<Row>> groups) {}

  /** A metric's value for a group, by the values of its keys. */
  private interface Value extends Function<Map<Attribute, Object>, Double> {}

  /** Takes the rows that the user may see. */
  NaiveEvaluator(Map<Fact, List<Row>> rows, String join, Question question) {
    this.rows = rows;
    this.join = join;
    this.question = question;
  }

  /** For each group its keys, the number of its set, and its values. */
  List<List<Object>> answer() {
    List<List<Object>> answer = new ArrayList<>();
    for (List<Attribute> set : question.sets()) {
      Scope scope = new Scope(set, question.keys(), question.filters(), List.of());
      List<Term> terms = new ArrayList<>();
      List<Value> values =
          question.metrics().stream().map(metric -> value(metric, scope, terms)).toList();
      for (List<Object> label : groups(scope, terms)) {
        Map<Attribute, Object> group = new HashMap<>();
        set.forEach(key -> group.put(key, label.get(set.indexOf(key))));
        List<Object> row = new ArrayList<>(question.keys().stream().map(group::get).toList());
        row.add(question.grouping(set));
        values.forEach(value -> row.add(value.apply(group)));
        answer.add(row);
      }
    }
    return answer;
  }

  private Set<List<Object>> groups(Scope scope, List<Term> terms) {
    List<Fact> all = List.of(Ledger.SALES, Ledger.STOCK);
    List<Attribute> read =
        Stream.concat(scope.allKeys().stream(), scope.filters().stream()).toList();
    List<Fact> able =
        only(all, fact -> question.asTable() || read.stream().allMatch(each -> has(fact, each)));
    List<Fact> used = only(able, fact -> terms.stream().anyMatch(term -> term.fact().equals(fact)));
    List<Fact> grouping = used.isEmpty() || question.asTable() ? able : used;
    if (grouping.isEmpty()) {
      throw new Refused();
    }
    boolean full = question.asTable() || !(join.equals("JOIN") || join.equals("LEFT JOIN"));
    Set<List<Object>> groups = new HashSet<>();
    for (Fact fact : grouping) {
      Set<List<Object>> own = new HashSet<>(term(fact, scope).groups().keySet());
      own.addAll(groupsOfTerms(fact, scope, terms));
      if (full || fact.equals(grouping.get(0))) {
        groups.addAll(own);
      } else if (join.equals("JOIN")) {
        groups.retainAll(own);
      }
    }
    only(all, fact -> !grouping.contains(fact) && (full || fact.equals(Ledger.SALES)))
        .forEach(fact -> groups.addAll(groupsOfTerms(fact, scope, terms)));
    return scope.keys().isEmpty() ? Set.of(List.of()) : groups;
  }

  /** Those for which a term has a value, as long as they lie within the time filter. */
  private List<List<Object>> groupsOfTerms(Fact fact, Scope scope, List<Term> terms) {
    return terms.stream()
        .filter(term -> !question.asTable() && term.fact().equals(fact))
        .filter(term -> term.scope().keys().equals(scope.keys()))
        .filter(
            term ->
                scope.keys().stream().noneMatch(key -> isTime(fact, key))
                    || term.scope()
                        .filters()
                        .containsAll(only(scope.filters(), filter -> isTime(fact, filter))))
        .flatMap(term -> term.groups().keySet().stream())
        .toList();
  }

  private Value value(Metric metric, Scope scope, List<Term> terms) {
    if (metric instanceof Measure measure) {
      Term term = term(measure.fact(), scope);
      if (term == null) {
        return group -> null;
      }
      terms.add(term);
      return group ->
          measure
              .value()
              .apply(
                  term.groups()
                      .getOrDefault(scope.keys().stream().map(group::get).toList(), List.of()));
    }
    if (metric instanceof Ratio ratio) {
      return divided(value(ratio.above(), scope, terms), value(ratio.below(), scope, terms));
    }
    Metric inner = metric.inputs().get(0);
    if (metric instanceof Ignoring ignoring) {
      return value(inner, scope.ignoring(ignoring.dimensions()), terms);
    }
    if (metric instanceof Share) {
      return divided(value(inner, scope, terms), parent(inner, scope, terms));
    }
    return value(inner, metric instanceof Named ? scope : scope.inside(metric), terms);
  }

  private static Value divided(Value above, Value below) {
    return group -> {
      Double over = above.apply(group);
      Double under = below.apply(group);
      return over == null || under == null || under == 0 ? null : over / under;
    };
  }

  private Value parent(Metric metric, Scope scope, List<Term> terms) {
    Attribute city = named(scope, "city");
    if (city == null || named(scope, "region") != null) {
      return value(
          metric,
          scope.ignoring(
              List.of(city != null ? "city" : named(scope, "region") != null ? "region" : "")),
          terms);
    }
    Attribute region = Attribute.column("region");
    Scope wider =
        new Scope(plus(scope.keys(), region), scope.allKeys(), scope.filters(), scope.modifiers());
    Value whole = value(metric, wider.ignoring(List.of("city")), terms);
    List<Attribute> filters =
        only(scope.filters(), filter -> List.of("region", "city").contains(filter.dimension));
    List<Row> telling =
        metric.facts().stream()
            .flatMap(fact -> rows.get(fact).stream().filter(row -> passes(fact, filters, row)))
            .toList();
    return group -> {
      List<Object> regions =
          telling.stream()
              .filter(row -> Objects.equals(city.on(row), group.get(city)))
              .map(region::on)
              .distinct()
              .toList();
      Map<Attribute, Object> above = new HashMap<>(group);
      above.put(region, regions.isEmpty() ? null : regions.get(0));
      return regions.size() == 1 ? whole.apply(above) : null;
    };
  }

  private static Attribute named(Scope scope, String dimension) {
    return scope.keys().stream()
        .filter(key -> key.dimension.equals(dimension))
        .findFirst()
        .orElse(null);
  }

  /** Null for a time metric in the cube's rows that has no period to start from. */
  private Term term(Fact fact, Scope scope) {
    List<Attribute> conditions = new ArrayList<>(scope.filters());
    List<Attribute> onDays = new ArrayList<>(only(scope.filters(), filter -> isTime(fact, filter)));
    List<Metric> steps = new ArrayList<>();
    for (Metric modifier : scope.modifiers()) {
      if (modifier instanceof Filtered filtered) {
        conditions.add(filtered.condition());
        if (isTime(fact, filtered.condition()) && steps.isEmpty()) {
          onDays.add(filtered.condition());
        } else if (isTime(fact, filtered.condition())) {
          steps.add(modifier);
        }
      } else {
        steps.add((OfTime) modifier);
      }
    }
    if (!question.asTable()
        && !Stream.concat(scope.allKeys().stream(), conditions.stream())
            .allMatch(each -> has(fact, each))) {
      throw new Refused();
    }
    if (steps.isEmpty()) {
      return new Term(
          fact,
          scope,
          rows.get(fact).stream()
              .filter(row -> passes(fact, conditions, row))
              .collect(
                  groupingBy(
                      row -> scope.keys().stream().map(key -> on(fact, key, row)).toList())));
    }
    List<Attribute> allTimeKeys = only(scope.allKeys(), key -> isTime(fact, key));
    if (allTimeKeys.isEmpty() && onDays.isEmpty() && !(steps.get(0) instanceof Balance)) {
      if (question.asTable()) {
        return null;
      }
      throw new Refused();
    }
    List<Attribute> timeKeys = only(scope.keys(), key -> isTime(fact, key));
    List<Attribute> others = only(conditions, condition -> !isTime(fact, condition));
    Map<List<Object>, List<Row>> groups = new HashMap<>();
    LocalDate last =
        steps.get(0).facts().stream()
            .flatMap(each -> rows.get(each).stream())
            .map(Row::day)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    new NaiveDays(rows.get(fact), allTimeKeys, onDays, last, steps)
        .read(timeKeys)
        .forEach(
            (label, read) -> {
              for (Row row : only(read, each -> passes(fact, others, each))) {
                List<Object> group =
                    scope.keys().stream()
                        .map(
                            key ->
                                timeKeys.contains(key)
                                    ? label.get(timeKeys.indexOf(key))
                                    : on(fact, key, row))
                        .toList();
                groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(row);
              }
            });
    return new Term(fact, scope, groups);
  }

  private static boolean has(Fact fact, Attribute attribute) {
    return fact.dimensions().contains(attribute.dimension);
  }

  private static boolean isTime(Fact fact, Attribute attribute) {
    return attribute.isTime() && has(fact, attribute);
  }

  private static Object on(Fact fact, Attribute attribute, Row row) {
    return attribute.on(has(fact, attribute) ? row : new Row(null, Collections.emptyMap()));
  }

  private static boolean passes(Fact fact, List<Attribute> conditions, Row row) {
    return conditions.stream().allMatch(condition -> Boolean.TRUE.equals(on(fact, condition, row)));
  }

  private static <T> List<T> only(List<T> all, Predicate<? super T> test) {
    return all.stream().filter(test).toList();
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
