package io.cuboid.planner.parser;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Spells out PostgreSQL's arrays, operators and catalog casts in terms of {@link PostgresForm}. */
public final class PostgresSyntax {
  /** Where a SELECT with UNNEST finds the position in the arrays. */
  private static final String POSITION = "$position";

  private static final Set<String> OBJECT_TYPES = Set.of("regclass", "regnamespace", "regtype");

  private PostgresSyntax() {}

  private static SqlCall call(PostgresForm form, SqlParserPos position, SqlNode... operands) {
    return Syntax.call(form.function(), position, operands);
  }

  private static boolean is(SqlNode node, PostgresForm form) {
    return Syntax.name(node).equals(form.function());
  }

  /** Any binary operator. */
  public static SqlNode binary(SqlParserPos position, SqlNode left, String symbol, SqlNode right) {
    if (symbol.contains("~")) {
      SqlNode pattern = call(PostgresForm.REGULAR_EXPRESSION, position, right);
      SqlNode match =
          symbol.endsWith("*")
              ? Syntax.call("regexp_matches", position, left, pattern, Syntax.text(position, "i"))
              : Syntax.call("regexp_matches", position, left, pattern);
      return symbol.startsWith("!") ? Syntax.not(position, match) : match;
    }
    if (symbol.equals("&")) {
      return call(PostgresForm.BITWISE_AND, position, left, right);
    }
    return symbol.equals("||") && (isArray(left) || isArray(right))
        ? call(PostgresForm.JOIN_ARRAYS, position, left, right)
        : Syntax.binary(position, left, symbol, right);
  }

  private static boolean isArray(SqlNode node) {
    return is(node, PostgresForm.ARRAY_OF)
        || is(node, PostgresForm.TYPED_ARRAY)
        || is(node, PostgresForm.JOIN_ARRAYS);
  }

  /** A comparison with ANY or ALL of what stands in brackets: a query, or an array. */
  public static SqlNode quantified(
      SqlParserPos position, SqlNode value, String symbol, boolean all, SqlNodeList bracketed) {
    SqlNode among = bracketed.get(0);
    if (bracketed.size() == 1 && among.isA(SqlKind.QUERY)) {
      return Syntax.quantified(position, value, symbol, all, among);
    }
    if (bracketed.size() > 1 || !(all ? Set.of("<>", "!=") : Set.of("=", "==")).contains(symbol)) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED,
          position,
          "ANY and ALL take a query, or in = ANY and <> ALL an array");
    }
    SqlNode found =
        is(among, PostgresForm.ARRAY_OF) && ((SqlCall) among).operandCount() > 0
            ? Syntax.call(
                "in",
                position,
                value,
                new SqlNodeList(((SqlCall) among).getOperandList(), position))
            : call(PostgresForm.ARRAY_HAS, position, among, value);
    return all ? Syntax.not(position, found) : found;
  }

  public static SqlNode array(SqlParserPos position, SqlNodeList elements) {
    return Syntax.call(PostgresForm.ARRAY_OF.function(), position, elements);
  }

  /** {@code ARRAY(query)}. An aggregate sees its rows in no order, so it takes over the sorting. */
  public static SqlNode arrayOfRows(SqlParserPos position, SqlNode query) {
    SqlNode element = new SqlIdentifier("element", position);
    SqlNodeList order = null;
    if (query instanceof SqlOrderBy ordered && !ordered.orderList.isEmpty()) {
      if (ordered.orderList.size() > 1
          || !(ordered.orderList.get(0) instanceof SqlNumericLiteral)) {
        throw Positions.error(
            SqlState.NOT_SUPPORTED, position, "The query in ARRAY() sorts only by ORDER BY 1");
      }
      order = SqlNodeList.of(element);
    }
    SqlNode joined =
        Syntax.function(
            position,
            "string_agg",
            false,
            List.of(call(PostgresForm.AS_ELEMENT, position, element)),
            order);
    SqlNode text =
        Syntax.call(
            "concat", position, Syntax.text(position, "{"), joined, Syntax.text(position, "}"));
    return typed(
        position, select(position, text, named(query, "elements", "element")), Type.VARCHAR);
  }

  /** A cast to an array of some type. */
  public static SqlNode typed(SqlParserPos position, SqlNode array, Type elements) {
    return call(PostgresForm.TYPED_ARRAY, position, array, Syntax.type(elements));
  }

  public static SqlNode element(SqlParserPos position, SqlNode array, SqlNode index) {
    SqlNode text = call(PostgresForm.ARRAY_ELEMENT, position, array, index);
    return is(array, PostgresForm.TYPED_ARRAY)
        ? Syntax.call("cast", position, text, ((SqlCall) array).operand(1))
        : text;
  }

  /** A field of the only record there is: the pair that {@code _pg_expandarray} gives. */
  public static SqlNode field(SqlParserPos position, SqlNode pair, String name) {
    return switch (Names.key(name)) {
      case "x" -> element(position, pair, Syntax.number(position, "1"));
      case "n" ->
          Syntax.cast(
              position, element(position, pair, Syntax.number(position, "2")), Type.INTEGER);
      default ->
          throw Positions.error(
              SqlState.NOT_SUPPORTED, position, "A field of a record is not supported");
    };
  }

  /** Whether a name is a type that only PostgreSQL's catalog has. */
  public static boolean isCatalogType(String name) {
    return OBJECT_TYPES.contains(Names.key(name))
        || Set.of("oid", "name", "regproc").contains(Names.key(name));
  }

  public static SqlNode catalogCast(SqlParserPos position, SqlNode value, String type) {
    return switch (Names.key(type)) {
      case "oid" -> Syntax.cast(position, value, Type.BIGINT);
      case "name" -> Syntax.cast(position, shown(value), Type.VARCHAR);
      // The catalog names a function by its bare name alone.
      case "regproc" ->
          Syntax.call(
              "replace",
              position,
              value,
              Syntax.text(position, "pg_catalog."),
              Syntax.text(position, ""));
      default ->
          call(PostgresForm.OBJECT_ID, position, Syntax.text(position, Names.key(type)), value);
    };
  }

  /** A {@code regclass} and its kin compare as numbers, but show as names. */
  public static SqlNode shown(SqlNode value) {
    return is(value, PostgresForm.OBJECT_ID)
        ? call(
            PostgresForm.OBJECT_NAME,
            value.getParserPosition(),
            ((SqlCall) value).operand(0),
            value)
        : value;
  }

  /**
   * A SELECT whose list may call functions that give a row for each element of an array. It is
   * joined to the positions in those arrays, which {@link #perElement} reads.
   */
  public static SqlNode unnested(SqlSelect select) {
    SqlParserPos position = select.getParserPosition();
    List<SqlNode> arrays =
        Syntax.nodes(select.getSelectList(), node -> !node.isA(SqlKind.QUERY)).stream()
            .filter(node -> perElement(node).isPresent())
            .<SqlNode>map(node -> ((SqlCall) node).operand(0))
            .toList();
    if (arrays.isEmpty()) {
      return select;
    }
    if (select.getGroup() != null
        || select.getSelectList().stream()
            .anyMatch(item -> item instanceof SqlIdentifier name && name.isStar())) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED, position, "UNNEST beside * or GROUP BY is not supported");
    }
    SqlNode positions =
        named(
            Operators.TABLE_FUNCTION.createCall(
                position, Syntax.call(PostgresForm.POSITIONS, position)),
            POSITION,
            POSITION);
    SqlNode within =
        Syntax.call(
            "<=",
            position,
            new SqlIdentifier(POSITION, position),
            Syntax.call(PostgresForm.UNNESTED_ROWS.function(), position, arrays));
    SqlNode from = select.getFrom();
    SqlNode where = select.getWhere();
    select.setFrom(
        from == null
            ? positions
            : Syntax.join(position, from, false, JoinType.CROSS, positions, null));
    select.setWhere(where == null ? within : Syntax.call("and", position, where, within));
    return select;
  }

  /** What a call stands for at one position, if it gives a row for each element of an array. */
  public static Optional<SqlNode> perElement(SqlNode node) {
    if (!(node instanceof SqlCall call) || call.operandCount() == 0) {
      return Optional.empty();
    }
    SqlParserPos position = call.getParserPosition();
    Supplier<SqlNode> index = () -> new SqlIdentifier(POSITION, position);
    return switch (Syntax.name(call) + "/" + call.operandCount()) {
      case "unnest/1" -> Optional.of(element(position, call.operand(0), index.get()));
      case "generate_subscripts/2" -> {
        SqlNode length = Syntax.call("array_length", position, call.getOperandList());
        SqlNode within = Syntax.call("<=", position, index.get(), length);
        yield Optional.of(
            Syntax.call("if", position, within, index.get(), SqlLiteral.createNull(position)));
      }
      case "_pg_expandarray/1" ->
          Optional.of(
              call(
                  PostgresForm.ARRAY_OF,
                  position,
                  element(position, call.operand(0), index.get()),
                  index.get()));
      default -> Optional.empty();
    };
  }

  /** A call in FROM. The one column of these two is named as the table is. */
  public static SqlNode table(SqlNode table, SqlNodeList names) {
    if (table.getKind() != SqlKind.COLLECTION_TABLE) {
      return table;
    }
    SqlCall call = ((SqlCall) table).operand(0);
    boolean unnests = Syntax.name(call).equals("unnest") && call.operandCount() == 1;
    if (unnests && names.isEmpty()) {
      names.add(new SqlIdentifier("unnest", call.getParserPosition()));
    }
    if ((unnests || Syntax.name(call).equals("generate_series")) && names.size() == 1) {
      names.add(names.get(0));
    }
    return unnests ? unnested(select(call.getParserPosition(), call, null)) : table;
  }

  private static SqlNode named(SqlNode table, String alias, String column) {
    SqlParserPos position = table.getParserPosition();
    return Operators.AS.createCall(
        position, table, new SqlIdentifier(alias, position), new SqlIdentifier(column, position));
  }

  private static SqlSelect select(SqlParserPos position, SqlNode item, @Nullable SqlNode from) {
    return new SqlSelect(
        position,
        null,
        SqlNodeList.of(item),
        from,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
