package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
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
import org.apache.calcite.sql.parser.SqlParserPos;

/** The bodies of {@code CREATE CUBE} and {@code CREATE ROLLUP}. */
record CubeParser(TokenStream tokens) {
  private static final String LENGTH = "(?i)\\s*(\\d{1,6})\\s*(second|minute|hour|day|week)s?\\s*";

  ObjectDefinition cube() throws ParseException {
    tokens.refuseParameters("A cube");
    String body = tokens.remainingText();
    String comment = comment();
    tokens.expect("AS");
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
    while (!tokens.atEnd()) {
      if (time.isEmpty() && tokens.accept("TIME")) {
        time = Optional.of(column());
      } else if (tokens.accept("PERIODS")) {
        periods.addAll(tokens.list(this::column));
      } else if (tokens.accept("HIERARCHY")) {
        hierarchies.add(
            new ObjectDefinition.Cube.Hierarchy(tokens.name(), tokens.list(this::column)));
      } else if (tokens.accept("METRICS")) {
        metrics.addAll(tokens.list(this::member));
      } else if (comment.isEmpty() && tokens.at("COMMENT")) {
        comment = comment();
      } else {
        throw tokens.expected("TIME, PERIODS, HIERARCHY, METRICS or the end of the statement");
      }
    }
    return new ObjectDefinition.Cube(facts, time, periods, hierarchies, metrics, comment, body);
  }

  private Optional<Plan.Join.Kind> join() {
    if (tokens.accept(",")
        || tokens.accept("FULL", "JOIN")
        || tokens.accept("FULL", "OUTER", "JOIN")) {
      return Optional.of(Plan.Join.Kind.FULL);
    }
    if (tokens.accept("LEFT", "JOIN") || tokens.accept("LEFT", "OUTER", "JOIN")) {
      return Optional.of(Plan.Join.Kind.LEFT);
    }
    return tokens.accept("JOIN") || tokens.accept("INNER", "JOIN")
        ? Optional.of(Plan.Join.Kind.INNER)
        : Optional.empty();
  }

  private FactDefinition fact(Plan.Join.Kind join) throws ParseException {
    tokens.expect("FACT");
    Name name = tokens.name();
    tokens.expect("(");
    tokens.expect("FROM");
    SqlNode from = tokens.read(CuboidParser::TableList);
    SqlNode where = tokens.accept("WHERE") ? tokens.read(CuboidParser::ValueExpression) : null;
    List<CubeMember> dimensions =
        tokens.accept("DIMENSIONS") ? tokens.list(this::member) : List.of();
    tokens.expect("MEASURES");
    List<CubeMember> measures = tokens.list(this::member);
    tokens.expect(")");
    return new FactDefinition(name, join, from, where, dimensions, measures);
  }

  private CubeMember member() throws ParseException {
    Name start = tokens.peek(1);
    SqlNode value = tokens.read(CuboidParser::ValueExpression);
    if (tokens.accept("AS")) {
      return new CubeMember(column(), value, comment());
    }
    if (value instanceof SqlIdentifier column && !column.isStar()) {
      String name = column.names.get(column.names.size() - 1);
      return new CubeMember(new Name(name, start.line(), start.column()), value, comment());
    }
    throw tokens.expected("AS and a name");
  }

  /** A column's name, which may be a reserved word. */
  private Name column() {
    return tokens.word().orElseGet(tokens::name);
  }

  private String comment() {
    return tokens.accept("COMMENT") ? tokens.expectText("a comment") : "";
  }

  ObjectDefinition rollup() throws ParseException {
    tokens.refuseParameters("A rollup");
    String body = tokens.remainingText();
    tokens.expect("ON");
    QualifiedName target = tokens.qualifiedName();
    if (!tokens.at("GROUP")) {
      throw tokens.expected("GROUP BY");
    }
    SqlParserPos position = tokens.peek(1).position();
    SqlNode grouping =
        Syntax.select(
            List.of(
                new SqlIdentifier("grouping__id", position),
                Syntax.call("grouping_name", position)),
            target.identifier(),
            null,
            tokens.read(CuboidParser::Groups));
    List<CubeMember> measures = new ArrayList<>();
    Optional<Duration> maxAge = Optional.empty();
    Optional<Duration> every = Optional.empty();
    while (!tokens.atEnd()) {
      if (tokens.accept("MEASURES")) {
        measures.addAll(tokens.list(this::member));
      } else if (maxAge.isEmpty() && tokens.accept("MAX", "AGE")) {
        maxAge = Optional.of(duration());
      } else if (every.isEmpty() && tokens.accept("REFRESH", "EVERY")) {
        every = Optional.of(duration());
      } else {
        throw tokens.expected("MEASURES, MAX AGE, REFRESH EVERY or the end of the statement");
      }
    }
    return new ObjectDefinition.Rollup(target, Query.of(grouping), measures, maxAge, every, body);
  }

  private Duration duration() {
    Name start = tokens.peek(1);
    String text = tokens.text().orElse("");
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
