package io.cuboid.tck.random;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random query over the {@link TinyTables} that has one right answer: joins, subqueries, set
 * operations, grouping sets and windows. Many are small, so that a fault shows in a readable one.
 */
final class Queries {
  private static final Pattern WORTH_SHARING =
      Pattern.compile("GROUP BY|JOIN|OVER|SELECT DISTINCT");
  private static final Pattern MENTION = Pattern.compile("\\bw\\d x");

  private final Dice dice;
  private final List<Select> named = new ArrayList<>();

  /** How many more joins, subqueries and the like the query may have. */
  private int budget;

  private int aliases;

  /** A query whose columns are called c1, c2 and so on. */
  private record Select(String sql, List<Kind> kinds) {}

  /** A FROM clause, with the columns that tell its rows apart, if any are known to. */
  private record From(String sql, List<Term> columns, List<String> unique) {}

  private Queries(long seed) {
    dice = new Dice(seed);
    budget = dice.between(1, 5);
  }

  static String generate(long seed) {
    return new Queries(seed).statement();
  }

  /** A query that mentions WITH queries several times; the second may be built on the first. */
  static String generateWithRepeatedMentions(long seed) {
    return new Queries(seed).repeatingMentions();
  }

  static String list(List<?> items) {
    return items.stream().map(Object::toString).collect(joining(", "));
  }

  private String statement() {
    String with = "";
    if (spend(8)) {
      named.add(query(List.of(), false));
      with = "WITH w1 AS (" + named.get(0).sql() + ") ";
    }
    boolean ordered = dice.percent(30);
    Select query = query(List.of(), !ordered);
    return with + query.sql() + (ordered ? order(query) + dice.maybe(50, this::limit) : "");
  }

  private String repeatingMentions() {
    List<String> definitions = new ArrayList<>();
    for (int count = dice.between(1, 2); named.size() < count; ) {
      Select query =
          until(
              () -> query(List.of(), false),
              named.isEmpty() ? 2 : 1,
              sql -> WORTH_SHARING.matcher(sql).find() || dice.percent(5));
      String rows = query.sql() + dice.maybe(15, () -> order(query) + limit());
      named.add(query);
      definitions.add("w" + named.size() + " AS (" + rows + ")");
    }
    String with = "WITH " + list(definitions) + " ";
    if (dice.percent(35)) {
      return with
          + until(
                  () -> query(List.of(), false),
                  3,
                  sql -> MENTION.matcher(sql).results().count() > 1)
              .sql();
    }
    List<Kind> kinds = dice.some(1, 3, () -> dice.pick(Kind.USUAL));
    Supplier<Select> branch = () -> select(List.of(), kinds, false);
    return with
        + String.join(
            " UNION ALL ",
            dice.some(2, 3, () -> until(branch, dice.between(0, 2), MENTION.asPredicate()).sql()));
  }

  /** The first query within a budget whose text passes a test. */
  private Select until(Supplier<Select> queries, int most, Predicate<String> wanted) {
    while (true) {
      budget = most;
      Select query = queries.get();
      if (wanted.test(query.sql())) {
        return query;
      }
    }
  }

  private boolean spend(int chance) {
    boolean spent = budget > 0 && dice.percent(chance);
    budget -= spent ? 1 : 0;
    return spent;
  }

  private Select query(List<Term> outer, boolean mayRound) {
    return spend(15)
        ? setOperation(outer, dice.some(1, 3, () -> dice.pick(Kind.USUAL)))
        : select(outer, List.of(), mayRound);
  }

  private Select setOperation(List<Term> outer, List<Kind> kinds) {
    StringBuilder sql = new StringBuilder(select(outer, kinds, false).sql());
    do {
      sql.append(dice.oneOf(" UNION ", " INTERSECT ", " EXCEPT ")).append(dice.maybe(50, "ALL "));
      // An integer is widened to the other side's number.
      Select next =
          select(
              outer,
              kinds.stream()
                  .map(
                      kind -> Kind.NUMBERS.contains(kind) && dice.percent(15) ? Kind.INTEGER : kind)
                  .toList(),
              false);
      sql.append(dice.percent(10) ? "(" + next.sql() + order(next) + limit() + ")" : next.sql());
    } while (spend(25));
    return new Select(sql.toString(), kinds);
  }

  /** A SELECT of some kinds, or of any if none are given. */
  private Select select(List<Term> outer, List<Kind> kinds, boolean mayRound) {
    From from = from(outer);
    Expressions rows = new Expressions(dice, from.columns());
    String clauses = " FROM " + from.sql() + where(rows, outer);
    List<String> unique = from.unique();
    List<Term> extras = new ArrayList<>();
    List<Term> visibleToSubqueries = concat(rows.columns(), outer);
    if (spend(30)) {
      Grouping grouping = Grouping.of(dice, rows, !outer.isEmpty());
      if (mayRound && dice.percent(25)) {
        extras.add(new Term(rows.aggregate(Kind.ROUNDED), Kind.ROUNDED));
      }
      rows = new Expressions(dice, grouping.terms());
      unique = List.of();
      visibleToSubqueries =
          concat(grouping.terms().stream().filter(from.columns()::contains).toList(), outer);
      clauses += grouping.clause();
      clauses += dice.percent(25) ? " HAVING " + condition(rows, visibleToSubqueries) : "";
      extras.addAll(grouping.terms());
    }
    if (spend(25)) {
      Windows windows = new Windows(dice, rows, unique);
      extras.addAll(dice.some(1, 2, () -> windows.call(mayRound)));
      if (dice.percent(20)) {
        Term call = windows.call(false);
        clauses += " QUALIFY " + call + rows.comparison() + call.kind().literal(dice);
      }
    }
    if (spend(20)) {
      extras.add(subqueryValue(rows, visibleToSubqueries));
    }
    if (!outer.isEmpty() && dice.percent(15)) {
      extras.add(new Expressions(dice, concat(rows.columns(), outer)).term(1));
    }
    List<Term> terms = kinds.isEmpty() ? anyTerms(rows, extras) : termsOf(kinds, rows, extras);
    boolean rounded = terms.stream().anyMatch(term -> term.kind() == Kind.ROUNDED);
    String items =
        list(
            IntStream.range(0, terms.size())
                .mapToObj(i -> terms.get(i) + " AS c" + (i + 1))
                .toList());
    return new Select(
        "SELECT " + dice.maybe(rounded ? 0 : 12, "DISTINCT ") + items + clauses,
        terms.stream().map(Term::kind).toList());
  }

  private List<Term> anyTerms(Expressions rows, List<Term> extras) {
    return concat(dice.some(extras.isEmpty() ? 1 : 0, 2, () -> rows.term(dice.below(3))), extras);
  }

  private List<Term> termsOf(List<Kind> kinds, Expressions rows, List<Term> extras) {
    List<Term> terms = new ArrayList<>();
    for (Kind kind : kinds) {
      List<Term> fitting = extras.stream().filter(extra -> extra.kind() == kind).toList();
      terms.add(fitting.isEmpty() ? new Term(rows.value(kind, 1), kind) : dice.pick(fitting));
    }
    return terms;
  }

  private String where(Expressions rows, List<Term> outer) {
    List<String> conditions = new ArrayList<>();
    if (!outer.isEmpty() && dice.percent(70)) {
      conditions.add(link(rows, new Expressions(dice, outer)));
    }
    if (rows.columns().size() > TinyTables.COLUMNS.size() && dice.percent(30)) {
      conditions.add(link(rows, rows));
    }
    if (dice.percent(55)) {
      conditions.add(condition(rows, concat(rows.columns(), outer)));
    }
    return conditions.isEmpty()
        ? ""
        : " WHERE " + String.join(dice.percent(85) ? " AND " : " OR ", conditions);
  }

  private String condition(Expressions rows, List<Term> visibleToSubqueries) {
    if (!spend(55)) {
      return rows.condition(dice.below(3));
    }
    String test = subqueryTest(rows, visibleToSubqueries);
    return dice.percent(25)
        ? "(" + test + dice.oneOf(" AND ", " OR ") + condition(rows, visibleToSubqueries) + ")"
        : test;
  }

  /** A condition between two sets of columns: most often that two are equal. */
  private String link(Expressions left, Expressions right) {
    Term key = dice.percent(50) ? new Term(left.column(Kind.INTEGER), Kind.INTEGER) : left.key();
    String operator =
        dice.percent(70) ? " = " : dice.percent(25) ? " IS NOT DISTINCT FROM " : left.comparison();
    return "(" + key + operator + right.value(key.kind(), dice.percent(80) ? 0 : 1) + ")";
  }

  private String subqueryTest(Expressions rows, List<Term> visible) {
    Term left = rows.term(dice.below(2));
    String not = dice.maybe(45, "NOT ");
    return switch (dice.below(8)) {
      case 0, 1, 2 -> "(" + not + "EXISTS (" + subquery(left.kind(), visible) + "))";
      case 3, 4, 5 -> "(" + left + " " + not + "IN (" + subquery(left.kind(), visible) + "))";
      case 6 -> "(" + left + rows.comparison() + scalar(left.kind(), visible) + ")";
      default ->
          "(%s%s%s (%s))"
              .formatted(
                  left,
                  rows.comparison(),
                  dice.oneOf("ANY", "ALL"),
                  subquery(left.kind(), visible));
    };
  }

  private Term subqueryValue(Expressions rows, List<Term> visible) {
    Kind kind = dice.pick(Kind.USUAL);
    return dice.percent(40)
        ? new Term(subqueryTest(rows, visible), Kind.BOOLEAN)
        : new Term(scalar(kind, visible), kind);
  }

  private String subquery(Kind kind, List<Term> visible) {
    List<Term> outer = dice.percent(75) ? visible : List.of();
    return (spend(10) ? setOperation(outer, List.of(kind)) : select(outer, List.of(kind), false))
        .sql();
  }

  /** A subquery of at most one row. */
  private String scalar(Kind kind, List<Term> visible) {
    if (dice.percent(20)) {
      return "(" + subquery(kind, visible) + " ORDER BY 1" + Windows.direction(dice) + " LIMIT 1)";
    }
    boolean byKey = !visible.isEmpty() && dice.percent(20);
    From from = byKey ? table() : from(visible);
    Expressions rows = new Expressions(dice, from.columns());
    if (byKey) {
      return "(SELECT %s FROM %s WHERE %s = %s)"
          .formatted(
              new Expressions(dice, concat(from.columns(), visible)).value(kind, 1),
              from.sql(),
              from.unique().get(0),
              new Expressions(dice, visible).column(Kind.INTEGER));
    }
    Expressions total = new Expressions(dice, List.of(new Term(rows.aggregate(kind), kind)));
    String aggregate = total.column().sql();
    return "(SELECT %s FROM %s%s%s)"
        .formatted(
            dice.percent(80)
                ? aggregate
                : "COALESCE(" + aggregate + ", " + kind.literal(dice) + ")",
            from.sql(),
            where(rows, visible),
            dice.maybe(10, () -> " HAVING " + total.condition(0)));
  }

  private From from(List<Term> outer) {
    From from = source(outer);
    while (spend(35)) {
      from = join(from, outer);
    }
    if (!spend(8)) {
      return from;
    }
    From last = table();
    return joined(from.sql() + ", " + last.sql(), from, last);
  }

  private From join(From left, List<Term> outer) {
    boolean nested = spend(10);
    From right = nested ? join(source(outer), outer) : source(outer);
    List<Term> both = concat(left.columns(), right.columns());
    String kind =
        dice.oneOf(
            "INNER", "INNER", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL", "FULL", "CROSS", "SEMI",
            "ANTI");
    String sql =
        left.sql() + " " + kind + " JOIN " + (nested ? "(" + right.sql() + ")" : right.sql());
    boolean twoTables =
        both.size() == 2 * TinyTables.COLUMNS.size() && isTable(left) && isTable(right);
    if (!kind.equals("CROSS")) {
      sql +=
          twoTables && dice.percent(15)
              ? " USING (" + dice.oneOf("a", "b", "s", "n, a") + ")"
              : " ON " + on(left, right, kind.equals("INNER") ? concat(both, outer) : both, kind);
    }
    if (kind.equals("SEMI") || kind.equals("ANTI")) {
      return new From(sql, left.columns(), left.unique());
    }
    return joined(sql, left, right);
  }

  private static From joined(String sql, From left, From right) {
    boolean known = !left.unique().isEmpty() && !right.unique().isEmpty();
    return new From(
        sql,
        concat(left.columns(), right.columns()),
        known ? concat(left.unique(), right.unique()) : List.of());
  }

  private String on(From left, From right, List<Term> both, String kind) {
    Expressions leftRows = new Expressions(dice, left.columns());
    Expressions rightRows = new Expressions(dice, right.columns());
    String link = link(leftRows, rightRows);
    return switch (dice.below(10)) {
      case 0 -> link + dice.oneOf(" AND ", " OR ") + link(rightRows, leftRows);
      case 1, 2 -> link + " AND " + new Expressions(dice, both).condition(1);
      case 3 -> new Expressions(dice, both).condition(1);
      case 4 -> kind.equals("INNER") ? link + " AND " + condition(rightRows, both) : link;
      default -> link;
    };
  }

  private static boolean isTable(From from) {
    return from.sql().matches("t\\d x\\d+");
  }

  private From source(List<Term> outer) {
    if (!named.isEmpty() && dice.percent(50)) {
      int which = dice.below(named.size());
      return derived("w" + (which + 1), named.get(which));
    }
    if (dice.percent(4)) {
      return values(dice.some(1, 3, () -> dice.pick(Kind.USUAL)));
    }
    if (!spend(15)) {
      return table();
    }
    Select inner = query(dice.percent(30) ? outer : List.of(), false);
    return derived("(" + inner.sql() + dice.maybe(20, () -> order(inner) + limit()) + ")", inner);
  }

  private From values(List<Kind> kinds) {
    List<String> rows =
        dice.some(
            1,
            3,
            () ->
                "("
                    + list(
                        kinds.stream()
                            .map(kind -> dice.percent(20) ? kind.typedNull() : kind.literal(dice))
                            .toList())
                    + ")");
    From from = derived("(VALUES " + list(rows) + ")", new Select("", kinds));
    String names =
        list(IntStream.rangeClosed(1, kinds.size()).mapToObj(number -> "c" + number).toList());
    return new From(from.sql() + " (" + names + ")", from.columns(), List.of());
  }

  private From table() {
    String alias = "x" + ++aliases;
    return new From(
        dice.pick(TinyTables.NAMES) + " " + alias,
        TinyTables.COLUMNS.stream()
            .map(column -> new Term(alias + "." + column, column.kind()))
            .toList(),
        List.of(alias + ".id"));
  }

  private From derived(String sql, Select select) {
    String alias = "x" + ++aliases;
    List<Term> columns = new ArrayList<>();
    select
        .kinds()
        .forEach(kind -> columns.add(new Term(alias + ".c" + (columns.size() + 1), kind)));
    return new From(sql + " " + alias, columns, List.of());
  }

  /** By every column, so that rows that tie are the same. */
  private String order(Select select) {
    int count = select.kinds().size();
    int first = dice.below(count);
    String prefix = dice.oneOf("", "c");
    return IntStream.range(first, first + count)
        .mapToObj(index -> prefix + (index % count + 1) + Windows.direction(dice))
        .collect(joining(", ", " ORDER BY ", ""));
  }

  private String limit() {
    return " LIMIT " + dice.below(5) + dice.maybe(30, () -> " OFFSET " + dice.below(3));
  }

  private static <T> List<T> concat(List<T> a, List<T> b) {
    return Stream.concat(a.stream(), b.stream()).toList();
  }
}
