package io.cuboid.planner.cube;

import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.CubeMember;
import io.cuboid.planner.statement.FactDefinition;
import io.cuboid.planner.statement.Lexeme;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Writes the corrected CREATE CUBE statement with which an error message ends. It is omitted for a
 * user who may not see everything that the cube reads.
 */
record SuggestedFixes(Cube cube, PlanningQueries queries) {
  private static final Set<SqlKind> WRAPPERS = Set.of(SqlKind.FILTER, SqlKind.WITHIN_GROUP);

  String withClause(String clause) {
    return queries.conceals() ? "" : ": " + statement() + " " + clause;
  }

  /** The error for a measure whose aggregate sees the rows of a link more than once. */
  CuboidException repeated(Fact fact, int measure, int link) {
    String sql = statement();
    FactDefinition syntax =
        ((ObjectDefinition.Cube) ((Command.Create) Command.parse(sql)).definition())
            .facts().stream().filter(each -> each.name().is(fact.name())).findFirst().orElseThrow();
    String joined = Quoting.name(syntax.aliases().get(link + 1));
    String own = Quoting.name(syntax.aliases().get(0));
    String name = cube.nameOf(measure);
    String fix = queries.conceals() ? "" : ". The first is: " + withPer(sql, syntax, name);
    return SqlState.MISUSED_MEASURE.error(
        "The measure '%s' reads only %s, whose rows the join repeats. After its aggregate, write PER %2$s to count each of those once, or PER %s to count it for each row of the fact%s"
            .formatted(name, joined, own, fix));
  }

  private String statement() {
    return "CREATE OR REPLACE CUBE " + Quoting.name(cube.name()) + " " + cube.metadata().body();
  }

  /**
   * Inserts {@code PER} after each aggregate of the measure that needs it. Each is bound by itself,
   * to find which table it reads.
   */
  private String withPer(String sql, FactDefinition fact, String measure) {
    CubeMember member =
        fact.measures().stream().filter(each -> each.name().is(measure)).findFirst().orElseThrow();
    Map<Integer, String> insertions = new TreeMap<>(Comparator.reverseOrder());
    Syntax.nodes(
        member.value(),
        node -> {
          if (!isAggregate(node)) {
            return !Syntax.name(node).equals(Syntax.PER);
          }
          BoundFact bound =
              BoundFact.of(
                  fact.measuring(new CubeMember(member.name(), node, "")), queries.binder());
          OptionalInt link =
              SymmetricAggregates.onlyLink(bound.rows().star(), bound.calls().get(0));
          link.ifPresent(
              found ->
                  insertions.put(
                      endOf(node, sql), " PER " + Quoting.name(fact.aliases().get(found + 1))));
          return false;
        });
    StringBuilder text = new StringBuilder(sql);
    insertions.forEach(text::insert);
    return text.toString();
  }

  private boolean isAggregate(SqlNode node) {
    return node.isA(WRAPPERS)
        || queries.binder().functions().aggregateNames().contains(Syntax.name(node));
  }

  /**
   * The offset at which a call ends: after its own parentheses, and one more pair for each FILTER
   * or WITHIN GROUP.
   */
  private static int endOf(SqlNode call, String sql) {
    int pairs = 1;
    for (SqlNode inner = call; inner.isA(WRAPPERS); inner = ((SqlCall) inner).operand(0)) {
      pairs++;
    }
    SqlParserPos start = call.getParserPosition();
    int depth = 0;
    boolean started = false;
    for (Lexeme lexeme : Lexeme.all(sql)) {
      Name at = lexeme.asName(sql);
      started |=
          !lexeme.isBlank()
              && List.of(at.line(), at.column())
                  .equals(List.of(start.getLineNum(), start.getColumnNum()));
      depth += !started ? 0 : at.text().equals("(") ? 1 : at.text().equals(")") ? -1 : 0;
      if (started && depth == 0 && at.text().equals(")") && --pairs == 0) {
        return lexeme.end();
      }
    }
    throw new IllegalStateException("A call of an aggregate has no end");
  }
}
