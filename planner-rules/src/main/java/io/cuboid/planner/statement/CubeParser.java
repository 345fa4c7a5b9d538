package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Parser;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.generated.CuboidParser;
import io.cuboid.planner.parser.generated.ParseException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/** The bodies of {@code CREATE CUBE} and {@code CREATE ROLLUP}. */
record CubeParser(TokenStream words) {
  private static final String LENGTH = "(?i)\\s*(\\d{1,6})\\s*(second|minute|hour|day|week)s?\\s*";

  ObjectDefinition cube() throws ParseException {
    words.refuseParameters("A cube");
    String body = words.rest();
    String comment = comment();
    words.expect("AS");
    List<FactDefinition> facts = new ArrayList<>();
    for (Optional<Plan.Join.Kind> join = Optional.of(Plan.Join.Kind.FULL);
        join.isPresent();
        join = join()) {
      facts.add(fact(join.get()));
    }
    Optional<Name> time = Optional.empty();
    List<Name> periods = new ArrayList<>();
    List<ObjectDefinition.Cube.Hierarchy> hierarchies = new ArrayList<>();
    List<CubeMember> metrics = new ArrayList<>();
    while (!words.atEnd()) {
      if (time.isEmpty() && words.take("TIME")) {
        time = Optional.of(column());
      } else if (words.take("PERIODS")) {
        periods.addAll(words.list(this::column));
      } else if (words.take("HIERARCHY")) {
        hierarchies.add(new ObjectDefinition.Cube.Hierarchy(words.name(), words.list(this::column)));
      } else if (words.take("METRICS")) {
        metrics.addAll(words.list(this::member));
      } else if (comment.isEmpty() && words.at("COMMENT")) {
        comment = comment();
      } else {
        throw words.expected("TIME, PERIODS, HIERARCHY, METRICS or the end of the statement");
      }
    }
    return new ObjectDefinition.Cube(facts, time, periods, hierarchies, metrics, comment, body);
  }

  private Optional<Plan.Join.Kind> join() {
    if (words.take(",") || words.take("FULL", "JOIN") || words.take("FULL", "OUTER", "JOIN")) {
      return Optional.of(Plan.Join.Kind.FULL);
    }
    if (words.take("LEFT", "JOIN") || words.take("LEFT", "OUTER", "JOIN")) {
      return Optional.of(Plan.Join.Kind.LEFT);
    }
    return words.take("JOIN") || words.take("INNER", "JOIN")
        ? Optional.of(Plan.Join.Kind.INNER)
        : Optional.empty();
  }

  private FactDefinition fact(Plan.Join.Kind join) throws ParseException {
    words.expect("FACT");
    Name name = words.name();
    words.expect("(");
    words.expect("FROM");
    SqlNode from = words.read(CuboidParser::TableList);
    SqlNode where = words.take("WHERE") ? words.read(CuboidParser::ValueExpression) : null;
    List<CubeMember> dimensions = words.take("DIMENSIONS") ? words.list(this::member) : List.of();
    words.expect("MEASURES");
    List<CubeMember> measures = words.list(this::member);
    words.expect(")");
    return new FactDefinition(name, join, from, where, dimensions, measures);
  }

  private CubeMember member() throws ParseException {
    Name start = words.peek(1);
    SqlNode value = words.read(CuboidParser::ValueExpression);
    if (words.take("AS")) {
      return new CubeMember(column(), value, comment());
    }
    if (value instanceof SqlIdentifier column && !column.isStar()) {
      String name = column.names.get(column.names.size() - 1);
      return new CubeMember(new Name(name, start.line(), start.column()), value, comment());
    }
    throw words.expected("AS and a name");
  }

  /** A column's name, which may be a reserved word. */
  private Name column() {
    return words.word().orElseGet(words::name);
  }

  private String comment() {
    return words.take("COMMENT")
        ? words.text().orElseThrow(() -> words.expected("a comment in single quotes"))
        : "";
  }

  ObjectDefinition rollup() throws ParseException {
    words.refuseParameters("A rollup");
    String body = words.rest();
    words.expect("ON");
    QualifiedName target = words.qualifiedName();
    if (!words.at("GROUP")) {
      throw words.expected("GROUP BY");
    }
    SqlSelect grouping = (SqlSelect) Parser.query("SELECT grouping__id, grouping_name() FROM t");
    grouping.setFrom(target.identifier());
    grouping.setGroupBy(words.read(CuboidParser::Groups));
    List<CubeMember> measures = new ArrayList<>();
    Optional<Duration> maxAge = Optional.empty();
    Optional<Duration> every = Optional.empty();
    while (!words.atEnd()) {
      if (words.take("MEASURES")) {
        measures.addAll(words.list(this::member));
      } else if (maxAge.isEmpty() && words.take("MAX", "AGE")) {
        maxAge = Optional.of(duration());
      } else if (every.isEmpty() && words.take("REFRESH", "EVERY")) {
        every = Optional.of(duration());
      } else {
        throw words.expected("MEASURES, MAX AGE, REFRESH EVERY or the end of the statement");
      }
    }
    return new ObjectDefinition.Rollup(target, Query.of(grouping), measures, maxAge, every, body);
  }

  private Duration duration() {
    Name start = words.peek(1);
    String text = words.text().orElse("");
    Matcher part = Pattern.compile(LENGTH).matcher(text);
    Duration total = Duration.ZERO;
    for (int at = 0; at == 0 || at < text.length(); at = part.end()) {
      if (!part.region(at, text.length()).lookingAt()) {
        throw start.error(
            SqlState.SYNTAX_ERROR,
            "Write a length of time in seconds, minutes, hours, days or weeks, as in '6 hours'");
      }
      ChronoUnit unit = ChronoUnit.valueOf(part.group(2).toUpperCase(Locale.ROOT) + "S");
      total = total.plus(unit.getDuration().multipliedBy(Long.parseLong(part.group(1))));
    }
    return total;
  }
}
