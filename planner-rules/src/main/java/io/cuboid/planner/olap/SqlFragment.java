package io.cuboid.planner.olap;

import static java.util.stream.Collectors.joining;
import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import io.cuboid.planner.parser.Operators;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A piece of a query in two forms: the syntax tree that runs, and the SQL that {@code olap_sql}
 * shows for it. Only {@link #anyOf} adds parentheses, so an operand must bind tighter than its
 * operator.
 */
record SqlFragment(SqlNode syntax, String sql) {
  static SqlFragment name(RequestLocation location, String... parts) {
    return new SqlFragment(
        new SqlIdentifier(List.of(parts), location.position()),
        Stream.of(parts).map(SqlEscaping::name).collect(joining(".")));
  }

  static SqlFragment text(RequestLocation location, String text) {
    return new SqlFragment(Syntax.text(location.position(), text), SqlEscaping.text(text));
  }

  static SqlFragment number(RequestLocation location, String digits) {
    return new SqlFragment(Syntax.number(location.position(), digits), digits);
  }

  static SqlFragment number(long value) {
    return number(RequestLocation.UNKNOWN, Long.toString(value));
  }

  static SqlFragment bool(RequestLocation location, boolean value) {
    return new SqlFragment(
        SqlLiteral.createBoolean(value, location.position()), value ? "TRUE" : "FALSE");
  }

  /** A constant of any type, given as {@link Values} holds it. */
  static SqlFragment constant(RequestLocation location, Object value, Type type) {
    if (type.isInteger()) {
      return number(location, value.toString());
    }
    SqlFragment text = text(location, Values.toText(value, type));
    return type.equals(Type.VARCHAR) ? text : text.cast(type);
  }

  static SqlFragment call(String function, RequestLocation location, SqlFragment... arguments) {
    return call(function, location, List.of(arguments));
  }

  static SqlFragment call(String function, RequestLocation location, List<SqlFragment> arguments) {
    return new SqlFragment(
        Syntax.call(function, location.position(), nodes(arguments)),
        function + "(" + commaSeparated(arguments) + ")");
  }

  static SqlFragment countOfRows(RequestLocation location) {
    return new SqlFragment(Syntax.call("count", location.position()), "count(*)");
  }

  static SqlFragment countOfDistinct(RequestLocation location, SqlFragment value) {
    return new SqlFragment(
        Syntax.function(location.position(), "count", true, List.of(value.syntax), null),
        "count(DISTINCT " + value.sql + ")");
  }

  /** A row's number, from 1, among those with the same {@code partition}. */
  static SqlFragment rowNumber(SqlFragment partition, List<SqlFragment> order) {
    SqlWindow window =
        new SqlWindow(
            ZERO,
            null,
            null,
            nodes(List.of(partition)),
            nodes(order),
            SqlLiteral.createBoolean(false, ZERO),
            null,
            null,
            null,
            SqlWindow.createExcludeNoOthers(ZERO));
    return new SqlFragment(
        Operators.OVER.createCall(ZERO, Syntax.call("row_number", ZERO), window),
        "row_number() OVER (PARTITION BY "
            + partition.sql
            + " ORDER BY "
            + commaSeparated(order)
            + ")");
  }

  /** {@code GROUPING SETS ((keys), ())}. */
  static SqlFragment groupingSetsWithTotal(List<SqlFragment> keys) {
    return new SqlFragment(
        Syntax.call(
            Syntax.GROUPING_SETS,
            ZERO,
            Syntax.call(Syntax.ROW, ZERO, nodes(keys)),
            Syntax.call(Syntax.ROW, ZERO)),
        "GROUPING SETS ((" + commaSeparated(keys) + "), ())");
  }

  static SqlFragment allOf(List<SqlFragment> conditions) {
    return chain("AND", conditions, true);
  }

  static SqlFragment anyOf(List<SqlFragment> conditions) {
    SqlFragment any = chain("OR", conditions, false);
    return conditions.size() > 1 ? new SqlFragment(any.syntax, "(" + any.sql + ")") : any;
  }

  private static SqlFragment chain(String operator, List<SqlFragment> conditions, boolean ofNone) {
    if (conditions.size() <= 1) {
      return conditions.isEmpty() ? bool(RequestLocation.UNKNOWN, ofNone) : conditions.get(0);
    }
    return new SqlFragment(
        Syntax.call(operator, ZERO, nodes(conditions)),
        conditions.stream().map(SqlFragment::sql).collect(joining(" " + operator + " ")));
  }

  static SqlNodeList nodes(List<SqlFragment> fragments) {
    return new SqlNodeList(fragments.stream().map(SqlFragment::syntax).toList(), ZERO);
  }

  static String commaSeparated(List<SqlFragment> fragments) {
    return fragments.stream().map(SqlFragment::sql).collect(joining(", "));
  }

  /** Drops fragments whose SQL repeats an earlier one's. */
  static List<SqlFragment> distinct(List<SqlFragment> fragments) {
    Set<String> seen = new HashSet<>();
    return fragments.stream().filter(fragment -> seen.add(fragment.sql)).toList();
  }

  RequestLocation location() {
    return new RequestLocation(position().getLineNum(), position().getColumnNum());
  }

  SqlFragment infix(String operator, SqlFragment right) {
    return new SqlFragment(
        Syntax.call(operator, position(), syntax, right.syntax),
        sql + " " + operator.toUpperCase(Locale.ROOT) + " " + right.sql);
  }

  SqlFragment in(List<SqlFragment> values) {
    return values.size() == 1
        ? infix("=", values.get(0))
        : infix("in", new SqlFragment(nodes(values), "(" + commaSeparated(values) + ")"));
  }

  SqlFragment notIn(List<SqlFragment> values) {
    return values.size() == 1
        ? infix("<>", values.get(0))
        : not(in(values), " NOT IN (" + commaSeparated(values) + ")");
  }

  SqlFragment isNull() {
    return new SqlFragment(Syntax.call("is null", position(), syntax), sql + " IS NULL");
  }

  SqlFragment isNotNull() {
    return not(isNull(), " IS NOT NULL");
  }

  private SqlFragment not(SqlFragment test, String suffix) {
    return new SqlFragment(Syntax.not(position(), test.syntax), sql + suffix);
  }

  SqlFragment cast(Type type) {
    return new SqlFragment(
        Syntax.cast(position(), syntax, type), "CAST(" + sql + " AS " + type + ")");
  }

  /** This aggregate over the rows that meet a condition. */
  SqlFragment filter(SqlFragment condition) {
    return new SqlFragment(
        Operators.FILTER.createCall(position(), syntax, condition.syntax),
        sql + " FILTER (WHERE " + condition.sql + ")");
  }

  SqlFragment as(String alias) {
    return new SqlFragment(
        Syntax.as(syntax, alias, position()), sql + " AS " + SqlEscaping.name(alias));
  }

  SqlFragment sorted(boolean descending) {
    return descending
        ? new SqlFragment(Operators.DESC.createCall(position(), syntax), sql + " DESC")
        : this;
  }

  private SqlParserPos position() {
    return syntax.getParserPosition();
  }
}
