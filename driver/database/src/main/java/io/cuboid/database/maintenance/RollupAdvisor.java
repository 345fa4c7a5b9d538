package io.cuboid.database.maintenance;

import io.cuboid.database.execution.StatementContext;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.rollup.RollupCandidate;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.LongVector;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * {@code suggest_rollups}: ranks possible rollups by the recent queries that each would have
 * answered, against its size.
 */
public final class RollupAdvisor {
  /** The most rollups to suggest. Each costs a query that counts its groups. */
  private static final int MOST = 10;

  private final StatementContext context;
  private final QualifiedName target;
  private final List<List<RollupCandidate>> queries;

  private record Suggestion(RollupCandidate candidate, long queries, long rows) {
    double worth() {
      return (double) queries / Math.log(2.0 + (double) rows);
    }
  }

  public RollupAdvisor(String table, StatementContext context) {
    this.context = context;
    context.rights().requireAdmin("ask for rollups");
    // Every query may change the advice.
    context.catalog().reads().markVolatile();
    QualifiedName written = QualifiedName.parse(table);
    context.catalog().relations().columns(written);
    target = context.definitions().resolve(written);
    queries =
        context.services().usage().missed().stream()
            .map(
                query ->
                    query.stream()
                        .filter(candidate -> candidate.target().equalsIgnoreCase(target.toString()))
                        .toList())
            .filter(candidates -> !candidates.isEmpty())
            .toList();
  }

  public Query query() {
    Map<String, RollupCandidate> byKeys = new LinkedHashMap<>();
    queries.forEach(
        query -> query.forEach(candidate -> byKeys.putIfAbsent(candidate.grouping(), candidate)));
    List<Suggestion> ranked =
        byKeys.values().stream()
            .sorted(Comparator.comparingLong(this::answered).reversed())
            .limit(MOST)
            .map(candidate -> new Suggestion(candidate, answered(candidate), groups(candidate)))
            .sorted(Comparator.comparingDouble(Suggestion::worth).reversed())
            .toList();
    Iterator<String> names =
        IntStream.iterate(1, number -> number + 1)
            .mapToObj(number -> target.name().text() + "_rollup" + number)
            .filter(name -> context.definitions().relation(name).isEmpty())
            .iterator();
    StringJoiner rows = new StringJoiner(", ").add("(0, '', 0, 0)");
    for (int rank = 1; rank <= ranked.size(); rank++) {
      Suggestion each = ranked.get(rank - 1);
      rows.add(
          "("
              + rank
              + ", "
              + Quoting.text(statement(names.next(), each.candidate()))
              + ", "
              + each.queries()
              + ", "
              + each.rows()
              + ")");
    }
    return Query.parse(
        "SELECT s AS \"statement\", CAST(q AS BIGINT) AS queries, CAST(n AS BIGINT) AS estimated_rows FROM (VALUES "
            + rows
            + ") t (r, s, q, n) WHERE r > 0 ORDER BY r");
  }

  private long answered(RollupCandidate rollup) {
    return queries.stream().filter(query -> query.stream().anyMatch(rollup::hasKeysOf)).count();
  }

  private long groups(RollupCandidate candidate) {
    String sql =
        "SELECT count(*) FROM (SELECT 1 FROM "
            + target.quoted()
            + " GROUP BY "
            + candidate.grouping()
            + ") g";
    Plan count = context.catalog().withoutRollups().planner().plan(Query.parse(sql));
    long[] groups = {0};
    context.execute(
        count, batch -> groups[0] = ((LongVector) batch.column(0).flatten()).values()[0]);
    return groups[0];
  }

  private String statement(String name, RollupCandidate candidate) {
    Set<String> measures = new TreeSet<>();
    queries.stream()
        .flatMap(List::stream)
        .filter(candidate::hasKeysOf)
        .forEach(each -> measures.addAll(each.measures()));
    boolean outside = context.definitions().dependencies().inputs(target).outside();
    return "CREATE ROLLUP "
        + Quoting.name(name)
        + " ON "
        + target.quoted()
        + " GROUP BY "
        + candidate.grouping()
        + (measures.isEmpty() ? "" : " MEASURES (" + String.join(", ", measures) + ")")
        + (outside ? " MAX AGE '1 hour'" : "");
  }
}
