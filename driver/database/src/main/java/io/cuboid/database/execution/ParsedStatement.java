package io.cuboid.database.execution;

import io.cuboid.database.planning.PlanningCounters;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A statement as it is kept between runs: its syntax, and the bound form of each query in it. A
 * bound query belongs to no snapshot and checks itself at each run, so nothing here is invalidated.
 */
public final class ParsedStatement {
  private final String text;
  private final Command command;
  private final PlanningCounters counters;
  private final Map<List<Object>, AtomicReference<@Nullable PreparedQuery>> bound =
      new ConcurrentHashMap<>();

  /** Takes text whose variables are filled in. */
  public ParsedStatement(String text, PlanningCounters counters) {
    this.text = text;
    this.counters = counters;
    command = Command.parse(text);
    counters.parsed().increment();
  }

  public String text() {
    return text;
  }

  public Command command() {
    return command;
  }

  /** The statement's one query, for a run with this planner. */
  public StatementQuery query(Planner planner, Query query) {
    return query("result", planner, query, List.of());
  }

  /**
   * One of the queries of a statement that writes rows.
   *
   * @param role names it within the statement; with {@code target} it must determine the query
   * @param target the columns whose types its result takes, or none to keep its own
   */
  public StatementQuery query(String role, Planner planner, Query query, List<Column> target) {
    return new StatementQuery(
        planner,
        query,
        target,
        bound.computeIfAbsent(List.of(role, target), unused -> new AtomicReference<>()),
        counters);
  }
}
