package io.cuboid.tck.cube;

import static java.util.stream.Collectors.joining;

import io.cuboid.tck.cube.Quantity.Filtered;
import io.cuboid.tck.cube.Quantity.Formula;
import io.cuboid.tck.cube.Quantity.Ignoring;
import io.cuboid.tck.cube.Quantity.Measure;
import io.cuboid.tck.cube.Quantity.Metric;
import io.cuboid.tck.cube.TradeCube.Fact;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A cube's meaning in DuckDB's plain SQL, with no thought for speed: first the groups, then one
 * subquery over a fact's rows for each number of each group.
 */
final class Reference {
  private final TradeCube cube;
  private final Question question;

  /** What narrows a measure's rows. */
  private record Scope(List<Slice> keys, List<Slice> conditions) {}

  private record Term(String fact, Scope scope) {}

  private Reference(TradeCube cube, Question question) {
    this.cube = cube;
    this.question = question;
  }

  /** Makes a table of each fact's joined rows, as the tables are now. */
  static List<String> factTables(TradeCube cube) {
    return cube.facts.stream()
        .map(
            fact ->
                "CREATE OR REPLACE TABLE %s AS SELECT %s, %s FROM %s"
                    .formatted(fact.name(), fact.selectList(), fact.values(), fact.from()))
        .toList();
  }

  static String of(TradeCube cube, Question question) {
    Reference reference = new Reference(cube, question);
    return question.sets().stream().map(reference::rows).collect(joining("\nUNION ALL "));
  }

  private String rows(List<Slice> set) {
    List<String> columns = new ArrayList<>();
    int grouping = 0;
    for (Slice key : question.keys()) {
      columns.add(set.contains(key) ? name(key) : "NULL AS " + name(key));
      grouping = grouping * 2 + (set.contains(key) ? 0 : 1);
    }
    columns.add(grouping + " AS g");
    Scope scope = new Scope(set, question.conditions());
    for (int index = 0; index < question.quantities().size(); index++) {
      columns.add(
          value(question.quantities().get(index), scope, new ArrayList<>()) + " AS m" + index);
    }
    return "SELECT "
        + String.join(", ", columns)
        + (set.isEmpty() ? "" : " FROM (" + groups(set) + ") AS cell");
  }

  private String groups(List<Slice> set) {
    String select = set.stream().map(key -> key.sql() + " AS " + name(key)).collect(joining(", "));
    String where = where(question.conditions().stream().map(Slice::sql));
    if (question.quantities().isEmpty()) {
      return "SELECT DISTINCT " + select + " FROM (" + cubeRows() + ")" + where;
    }
    List<Term> terms = new ArrayList<>();
    question
        .quantities()
        .forEach(each -> value(each, new Scope(set, question.conditions()), terms));
    List<Fact> grouping = cube.facts.stream().filter(this::givesGroups).toList();
    boolean full = grouping.stream().skip(1).allMatch(Reference::isFull);
    String groups = "";
    for (Fact fact :
        cube.facts.stream()
            .sorted(Comparator.comparing(each -> !grouping.contains(each)))
            .toList()) {
      // A term that ignores only filters has values, and so groups, past those filters.
      String own =
          Stream.concat(
                  grouping.contains(fact) ? Stream.of(question.conditions()) : Stream.empty(),
                  terms.stream()
                      .filter(
                          term ->
                              term.fact().equals(fact.name()) && term.scope().keys().equals(set))
                      .map(term -> term.scope().conditions()))
              .map(
                  conditions ->
                      "SELECT DISTINCT "
                          + select
                          + " FROM "
                          + fact.name()
                          + where(conditions.stream().map(Slice::sql)))
              .collect(joining(" UNION "));
      if (groups.isEmpty()) {
        groups = own;
      } else if (grouping.contains(fact)
          ? !fact.join().equals("LEFT JOIN")
          : full && isFull(fact) && !own.isEmpty()) {
        groups =
            "(" + groups + (fact.join().equals("JOIN") ? ") INTERSECT (" : ") UNION (") + own + ")";
      }
    }
    return groups;
  }

  private static boolean isFull(Fact fact) {
    return !List.of("JOIN", "LEFT JOIN").contains(fact.join());
  }

  private String cubeRows() {
    return cube.facts.stream()
        .map(fact -> "SELECT " + String.join(", ", fact.dimensions()) + " FROM " + fact.name())
        .collect(joining(" UNION BY NAME "));
  }

  /** A fact that is read only by ignoring a dimension that it lacks has no groups to give. */
  private boolean givesGroups(Fact fact) {
    return question.quantities().stream()
            .flatMap(Quantity::uses)
            .anyMatch(use -> use.fact().equals(fact.name()))
        && Stream.concat(question.keys().stream(), question.conditions().stream())
            .allMatch(slice -> fact.dimensions().contains(slice.dimension()));
  }

  /** Adds to {@code terms} each measure that it reads. */
  private String value(Quantity quantity, Scope scope, List<Term> terms) {
    if (quantity instanceof Metric metric) {
      return "(" + value(metric.formula(), scope, terms) + ")";
    }
    if (quantity instanceof Formula formula) {
      return formula
          .template()
          .formatted(formula.operands().stream().map(each -> value(each, scope, terms)).toArray());
    }
    if (quantity instanceof Filtered filtered) {
      Slice condition = new Slice("", "(" + filtered.condition() + ")");
      return value(
          filtered.operand(), new Scope(scope.keys(), plus(scope.conditions(), condition)), terms);
    }
    if (quantity instanceof Ignoring ignoring) {
      List<String> ignored = ignoring.dimensions();
      return value(
          ignoring.operand(),
          new Scope(without(scope.keys(), ignored), without(scope.conditions(), ignored)),
          terms);
    }
    Measure measure = (Measure) quantity;
    terms.add(new Term(measure.fact(), scope));
    Stream<String> tests =
        Stream.concat(
            scope.keys().stream()
                .map(key -> "(" + key.sql() + ") IS NOT DISTINCT FROM cell." + name(key)),
            scope.conditions().stream().map(Slice::sql));
    return "(SELECT %s FROM %s%s)".formatted(measure.call(), measure.fact(), where(tests));
  }

  private String name(Slice key) {
    return "k" + question.keys().indexOf(key);
  }

  private static String where(Stream<String> tests) {
    String all = tests.collect(joining(" AND "));
    return all.isEmpty() ? "" : " WHERE " + all;
  }

  private static List<Slice> without(List<Slice> slices, List<String> dimensions) {
    return slices.stream().filter(slice -> !dimensions.contains(slice.dimension())).toList();
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
