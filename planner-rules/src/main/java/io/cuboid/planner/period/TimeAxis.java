package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.ExpressionRewriter;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Classifies the expressions of a fact and a query's joins as functions of the day, independent of
 * time, or neither, and rewrites the first kind over a {@link DateSpine}.
 *
 * <p>The spine's columns are the day; the columns whose periods come from the data; the star join's
 * columns; and last a marker for each link, which is TRUE where the day has a row in its table. Of
 * the star join's columns, only those of tables joined on the day, or on nothing, can be filled.
 */
public final class TimeAxis {
  static final Expr DAY = new Expr.ColumnRef(0, Type.DATE);

  private final Expr day;
  private final StarJoin star;
  private final int factLinks;
  private final Map<Expr, Periods> fromData;
  private final ExpressionRewriter rewriter;

  /** The star join's columns whose values change with time. */
  private final BitSet timeDependent;

  /** The spine's columns that can be filled. */
  private final BitSet known = new BitSet();

  /** The axis of a fact by itself. */
  public TimeAxis(Fact fact, Expr time) {
    this(fact, time, StarJoin.empty(fact.star().width()));
  }

  /** The axis that the definition alone gives, without reading data. */
  public TimeAxis(Fact fact, Expr time, StarJoin query) {
    this(fact, time, query, Map.of(), false);
  }

  /**
   * An axis that also uses what was read from the data.
   *
   * @param fromData the periods of the columns that depend on the day without being computed from
   *     it
   * @param midnights whether every timestamp is a midnight, and so a function of the day
   */
  public TimeAxis(
      Fact fact, Expr time, StarJoin query, Map<Expr, Periods> fromData, boolean midnights) {
    this.fromData = fromData;
    day = time.as(Type.DATE);
    star = fact.star().then(query);
    factLinks = fact.star().links().size();
    Map<Expr, Expr> columns = new LinkedHashMap<>(Map.of(day, DAY));
    fromData
        .keySet()
        .forEach(column -> columns.put(column, new Expr.ColumnRef(columns.size(), column.type())));
    int own = columns.size();
    if (midnights) {
      columns.put(time, DAY.as(time.type()));
    }
    rewriter = new ExpressionRewriter(0, own, columns);
    known.set(0, own);
    timeDependent = time.references();
    IntStream.range(0, star.links().size()).forEach(this::classify);
  }

  private void classify(int link) {
    List<Expr> conditions = star.links().get(link).conditions();

    boolean onDay =
        Plans.read(Plans.map(conditions, this::overSpine)).get(0, start(link)).stream()
            .allMatch(known::get);
    if (onDay) {
      known.set(start(link), start(link + 1));
    }
    if (onDay
        ? !conditions.stream().allMatch(this::isTimeIndependent)
        : star.joinedOn(link).stream().allMatch(timeDependent::get)) {
      timeDependent.set(star.start(link), star.start(link + 1));
    }
  }

  Expr day() {
    return day;
  }

  /** Whether a value depends on the day, and on nothing else. */
  public boolean isFunctionOfDay(Expr value) {
    return !isTimeIndependent(value) && overSpine(value).references().stream().allMatch(known::get);
  }

  /** Whether a value stays as it is when its row moves to another day. */
  public boolean isTimeIndependent(Expr value) {
    if (fromData.containsKey(value)) {
      return false;
    }
    if (value instanceof Expr.ColumnRef column) {
      return !timeDependent.get(column.index());
    }
    return (value instanceof Expr.Call call && call.function().equals("hour"))
        || value.operands().stream().allMatch(this::isTimeIndependent);
  }

  /** Whether each of the query's joins is either on the day alone or independent of time. */
  public boolean hasSeparateJoins() {
    return queryLinks()
        .allMatch(
            link ->
                isOnDay(link)
                    || link(link).conditions().stream().allMatch(this::isTimeIndependent));
  }

  /** Whether one of the query's joins drops some days. */
  public boolean isJoinedOnDay() {
    return !matches().isEmpty();
  }

  /** Rewrites a value that {@link #isFunctionOfDay} over the spine's columns. */
  public Expr overSpine(Expr value) {
    return rewriter.apply(toEndOfDay(value));
  }

  /**
   * Extends a bound at 23:59:59, with which BI tools end a range of days, to the very end of its
   * day.
   */
  private static Expr toEndOfDay(Expr value) {
    if (value instanceof Expr.Compare compare
        && List.of(Comparison.LESS_OR_EQUAL, Comparison.GREATER).contains(compare.comparison())
        && compare.right() instanceof Expr.Literal bound
        && bound.value() instanceof LocalDateTime moment
        && moment.toLocalTime().toSecondOfDay() == LocalTime.MAX.toSecondOfDay()) {
      LocalDateTime end = moment.with(LocalTime.MAX).truncatedTo(ChronoUnit.MICROS);
      return new Expr.Compare(
          compare.comparison(), compare.left(), new Expr.Literal(end, bound.type()));
    }
    return value.mapOperands(TimeAxis::toEndOfDay);
  }

  /** Rewrites a value over a single column, the day, if it is computed from nothing else. */
  public Optional<Expr> overDay(Expr value) {
    return Optional.of(overSpine(value)).filter(rewritten -> rewritten.references().length() == 1);
  }

  /**
   * The query's joins and filters without those that select days, since a time metric reads rows of
   * other days.
   */
  StarJoin withoutDayConditions(StarJoin query) {
    List<StarJoin.Link> links = new ArrayList<>();
    for (int at : queryLinks().toArray()) {
      StarJoin.Link link = query.links().get(at - factLinks);
      links.add(isOnDay(at) ? link.keepingAllRows() : link);
    }
    return new StarJoin(
        query.centerWidth(),
        links,
        query.filters().stream().filter(this::isTimeIndependent).toList());
  }

  /**
   * The query's conditions on the day, including those in the ON of an inner join, over the spine.
   */
  List<Expr> filters(StarJoin query) {
    List<Expr> filters =
        new ArrayList<>(query.filters().stream().filter(this::isFunctionOfDay).toList());
    queryLinks().filter(this::isOnDay).mapToObj(this::filtersIn).forEach(filters::addAll);
    filters.removeIf(Expr.Literal.TRUE::equals);
    return Plans.map(filters, this::overSpine);
  }

  /**
   * For each of the query's joins on the day that can drop rows, the condition over the spine that
   * it keeps a day.
   */
  List<Expr> matches() {
    return queryLinks()
        .filter(link -> isOnDay(link) && link(link).kind() != Plan.Join.Kind.LEFT)
        .<Expr>mapToObj(
            link -> {
              Expr unmatched = new Expr.IsNull(new Expr.ColumnRef(marker(link), Type.BOOLEAN));
              return link(link).kind() == Plan.Join.Kind.ANTI ? unmatched : new Expr.Not(unmatched);
            })
        .toList();
  }

  /** The conditions of a query's inner join that read only one of its sides. */
  List<Expr> filtersIn(int link) {
    int start = star.start(link);
    return link < factLinks || link(link).kind() != Plan.Join.Kind.INNER
        ? List.of()
        : link(link).conditions().stream()
            .filter(
                each ->
                    each.references().length() <= start || each.references().nextSetBit(0) >= start)
            .toList();
  }

  /** The columns whose periods come from the data, which are the spine's from the second on. */
  List<Map.Entry<Expr, Periods>> fromData() {
    return List.copyOf(fromData.entrySet());
  }

  int links() {
    return star.links().size();
  }

  StarJoin.Link link(int link) {
    return star.links().get(link);
  }

  /** The index in the spine of a link's first column. */
  int start(int link) {
    return 1 + fromData.size() + star.start(link);
  }

  int marker(int link) {
    return start(links()) + link;
  }

  private boolean isOnDay(int link) {
    return !link(link).conditions().stream().allMatch(this::isTimeIndependent)
        && Plans.read(Plans.map(link(link).conditions(), this::overSpine)).stream()
            .allMatch(known::get);
  }

  private IntStream queryLinks() {
    return IntStream.range(factLinks, links());
  }
}
