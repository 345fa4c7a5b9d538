package io.cuboid.planner.olap;

import io.cuboid.planner.olap.JsonValue.Text;
import io.cuboid.planner.parser.Parser;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Turns a request's aggregates into calls. */
final class OlapAggregates {
  private static final String DISTINCT = "distinct";

  private final OlapDimensions dimensions;
  private final Set<String> functions;

  OlapAggregates(OlapDimensions dimensions, Set<String> aggregateNames) {
    this.dimensions = dimensions;
    this.functions = new TreeSet<>(aggregateNames);
    functions.add(DISTINCT);
  }

  /**
   * The aggregate's column. Without an alias it is named like {@code sum_balance}, {@code count} or
   * {@code revenue}.
   */
  GridColumn output(OlapRequest.Aggregate aggregate) {
    String name =
        Stream.concat(
                aggregate.function().map(function -> Names.key(function.value())).stream(),
                aggregate.field().map(Text::value).stream())
            .collect(Collectors.joining("_"));
    return new GridColumn(
        aggregate.alias().orElse(new Text(aggregate.location(), name)),
        aggregate
            .function()
            .map(function -> call(function, aggregate.field()))
            .orElseGet(() -> measure(aggregate.field().orElseThrow())));
  }

  /** Whether an aggregate is a count, and so is 0 and not NULL for an empty cell. */
  static boolean counts(OlapRequest.Aggregate aggregate) {
    return aggregate.function().stream()
        .anyMatch(function -> Set.of("count", DISTINCT).contains(Names.key(function.value())));
  }

  /**
   * A call of MEASURE. A field counts as a formula, and not as a misspelt name, if it has
   * parentheses or arithmetic.
   */
  private SqlFragment measure(Text field) {
    boolean formula = dimensions.find(field).isEmpty() && field.value().matches("(?s).*[-+*/(].*");
    return SqlFragment.call(
        "measure",
        field.location(),
        formula ? expression(field) : dimensions.get(field).fragment(field.location()));
  }

  private SqlFragment call(Text name, Optional<Text> field) {
    String function = Names.key(name.value());
    RequestLocation location = name.location();
    if (!functions.contains(function)) {
      throw location.error(
          SqlState.UNKNOWN_FUNCTION,
          "unknown aggregate '" + name.value() + "'" + Names.suggestion(function, functions));
    }
    if (field.isEmpty()) {
      return SqlFragment.countOfRows(location);
    }
    SqlFragment argument =
        dimensions
            .find(field.get())
            .map(dimension -> dimension.fragment(field.get().location()))
            .orElseGet(() -> expression(field.get()));
    return function.equals(DISTINCT)
        ? SqlFragment.countOfDistinct(location, argument)
        : SqlFragment.call(function, location, argument);
  }

  private static SqlFragment expression(Text field) {
    RequestLocation location = field.location();
    // Indented to where it stands in the request, so that errors point there.
    String indent = "\n".repeat(location.line() - 1) + " ".repeat(location.column());
    SqlNode expression = Parser.expression(indent + field.value());
    if (Syntax.nodes(expression, node -> true).stream().anyMatch(OlapAggregates::looksBeyondRow)) {
      throw location.error(
          SqlState.INVALID_STATEMENT,
          "a field is an expression over columns, without subqueries, windows or parameters");
    }
    return new SqlFragment(expression, SqlEscaping.expression(field.value()));
  }

  /** A request reads the table that it was sent for, and no other. */
  private static boolean looksBeyondRow(SqlNode node) {
    return node.isA(SqlKind.QUERY) || node.isA(Set.of(SqlKind.OVER, SqlKind.DYNAMIC_PARAM));
  }
}
