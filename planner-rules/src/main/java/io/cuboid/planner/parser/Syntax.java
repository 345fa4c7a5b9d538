package io.cuboid.planner.parser;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Builds and reads syntax trees. An operator is a call by its name in lower case, such as {@code
 * +}, {@code and} or {@code is null}, and shorthands are spelt out here in terms of a few such
 * calls. A tree is never changed once built, so a node may occur in it twice.
 */
public final class Syntax {
  public static final String ROW = "row";
  public static final String NOT_DISTINCT = "is not distinct from";

  // A space keeps these apart from the functions that users can call.
  /** Of a query. */
  public static final String EXISTS = "exists query";

  /** Of a value or a row, a comparison's symbol as text, and a query. */
  public static final String ANY = "any query";

  /** Of the sets. */
  public static final String GROUPING_SETS = "grouping sets";

  /** Hive's form: of the list of keys, and the call of {@link #GROUPING_SETS}. */
  public static final String KEYS_AND_SETS = "keys and sets";

  /** Of a FROM item and the list of the hint comments around it. */
  public static final String HINTED = "hinted table";

  /** Of a measure, and the dimensions that it ignores. */
  public static final String IGNORING = "$ignoring";

  /** Of a measure, and a condition on dimensions. */
  public static final String FILTERED = "$filtered";

  /** Of an aggregate, and the alias of the table whose rows it counts once, as text. */
  public static final String PER = "$per";

  private static final Map<String, String> SYNONYMS =
      Map.of("==", "=", "!=", "<>", "//", "div", "^", "power");
  private static final Map<String, String> OPPOSITES =
      Map.of("=", "<>", "<>", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");

  private Syntax() {}

  /** The operator of a value of any of Cuboid's types. */
  public static final class Value extends SqlSpecialOperator {
    private final Expr.Literal literal;

    private Value(Expr.Literal literal) {
      super("value", SqlKind.OTHER);
      this.literal = literal;
    }

    public Expr.Literal literal() {
      return literal;
    }
  }

  public static SqlNode literal(Expr.Literal literal) {
    return new Value(literal).createCall(SqlParserPos.ZERO);
  }

  /** A type as an argument: a NULL of that type. */
  public static SqlNode type(Type type) {
    return literal(new Expr.Literal(null, type));
  }

  public static SqlNode text(SqlParserPos position, String text) {
    return SqlLiteral.createCharString(text, position);
  }

  public static SqlNode number(SqlParserPos position, String digits) {
    try {
      return digits.indexOf('e') >= 0 || digits.indexOf('E') >= 0
          ? SqlLiteral.createApproxNumeric(digits, position)
          : SqlLiteral.createExactNumeric(digits, position);
    } catch (NumberFormatException e) {
      throw Positions.error(SqlState.OUT_OF_RANGE, position, digits + " is out of range");
    }
  }

  public static SqlCall call(String name, SqlParserPos position, SqlNode... operands) {
    return call(name, position, List.of(operands));
  }

  public static SqlCall call(String name, SqlParserPos position, List<SqlNode> operands) {
    return new SqlBasicCall(operator(name, position), operands, position);
  }

  /** A call with a list's members as its operands. */
  public static SqlCall call(String name, SqlParserPos position, SqlNodeList operands) {
    return call(name, position, operands.getList());
  }

  /** Whether a function's last argument names a unit of time or a hierarchy, and is no value. */
  public static boolean endsInName(String function) {
    return List.of("period_ago", "period_to_date", "rolling", "share").contains(function);
  }

  /** A name as a text literal. */
  public static SqlNode text(SqlIdentifier name) {
    return text(name.getParserPosition(), name.getSimple());
  }

  private static SqlOperator operator(String name, SqlParserPos position) {
    return new SqlUnresolvedFunction(
        new SqlIdentifier(name, position),
        null,
        null,
        null,
        null,
        SqlFunctionCategory.USER_DEFINED_FUNCTION);
  }

  /** The name of a call's function or operator, in lower case, or else the empty text. */
  public static String name(SqlNode node) {
    // The operator of a SELECT would load all of Calcite's type inference.
    return node instanceof SqlCall call && !(node instanceof SqlSelect)
        ? call.getOperator().getName().toLowerCase(Locale.ROOT)
        : "";
  }

  /**
   * The nodes of a tree, each once and after its parent, leaving out those that fail a test and all
   * below them.
   */
  public static List<SqlNode> nodes(@Nullable SqlNode root, Predicate<SqlNode> enters) {
    Set<SqlNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<SqlNode> nodes = new ArrayList<>();
    Consumer<@Nullable SqlNode> visit =
        node -> {
          if (node != null && enters.test(node) && (node instanceof SqlLiteral || seen.add(node))) {
            nodes.add(node);
          }
        };
    visit.accept(root);
    for (int next = 0; next < nodes.size(); next++) {
      if (nodes.get(next) instanceof SqlCall call) {
        call.getOperandList().forEach(visit);
      } else if (nodes.get(next) instanceof SqlNodeList list) {
        list.forEach(visit);
      }
    }
    return nodes;
  }

  /** The values of a row, or else the one value. */
  public static List<SqlNode> fields(SqlNode node) {
    return name(node).equals(ROW) ? ((SqlCall) node).getOperandList() : List.of(node);
  }

  public static SqlNode cast(SqlParserPos position, SqlNode value, Type type) {
    return call("cast", position, value, type(type));
  }

  /** As in DuckDB, no digits mean whole seconds, and one to three mean milliseconds. */
  public static SqlNode roundSeconds(SqlParserPos position, SqlNode timestamp, int digits) {
    if (digits > 3) {
      return timestamp;
    }
    SqlNode half = number(position, digits == 0 ? "500000" : "500");
    return call(
        "date_trunc",
        position,
        text(position, digits == 0 ? "second" : "millisecond"),
        call("date_add", position, text(position, "microsecond"), half, timestamp));
  }

  /** Whether ANY or ALL may follow an operator. */
  public static boolean takesQuantifier(String spelt) {
    return OPPOSITES.containsKey(SYNONYMS.getOrDefault(spelt, spelt));
  }

  public static SqlNode not(SqlParserPos position, SqlNode condition) {
    return call("not", position, condition);
  }

  public static SqlNode negate(SqlParserPos position, SqlNode value) {
    if (value instanceof SqlNumericLiteral number) {
      return SqlLiteral.createNegative(number, position);
    }
    return Intervals.is(value)
        ? Intervals.map(value, count -> negate(position, count))
        : call("negate", position, value);
  }

  public static SqlNode binary(SqlParserPos position, SqlNode left, String spelt, SqlNode right) {
    String symbol = SYNONYMS.getOrDefault(spelt, spelt);
    if (Intervals.is(left) || Intervals.is(right)) {
      return Intervals.arithmetic(position, left, symbol, right);
    }
    if (!name(left).equals(ROW)
        || !name(right).equals(ROW)
        || !Set.of("=", "<>", NOT_DISTINCT).contains(symbol)) {
      return call(symbol, position, left, right);
    }
    List<SqlNode> lefts = fields(left);
    List<SqlNode> rights = fields(right);
    if (lefts.size() != rights.size()) {
      throw Positions.error(SqlState.TYPE_MISMATCH, position, "The rows differ in length");
    }
    List<SqlNode> pairs =
        IntStream.range(0, lefts.size())
            .mapToObj(field -> binary(position, lefts.get(field), symbol, rights.get(field)))
            .toList();
    return call(symbol.equals("<>") ? "or" : "and", position, pairs);
  }

  public static SqlNode in(SqlParserPos position, SqlNode value, SqlNodeList list) {
    if (list.size() == 1 && list.get(0).isA(SqlKind.QUERY)) {
      return quantified(position, value, "=", false, list.get(0));
    }
    return name(value).equals(ROW)
        ? call("or", position, list.stream().map(row -> binary(position, value, "=", row)).toList())
        : call("in", position, value, list);
  }

  /**
   * A comparison with ANY or ALL rows of a query. It holds for all if its opposite holds for none.
   */
  public static SqlNode quantified(
      SqlParserPos position, SqlNode value, String spelt, boolean all, SqlNode query) {
    String symbol = SYNONYMS.getOrDefault(spelt, spelt);
    return all
        ? not(
            position,
            quantified(
                position, value, Objects.requireNonNull(OPPOSITES.get(symbol)), false, query))
        : call(ANY, position, value, text(position, symbol), query);
  }

  public static SqlNode function(
      SqlParserPos position,
      String name,
      boolean distinct,
      List<SqlNode> arguments,
      @Nullable SqlNodeList order) {
    if (arguments.size() == 2 && Intervals.is(arguments.get(1))) {
      if (name.equals("date_add") || name.equals("adddate")) {
        return binary(position, arguments.get(0), "+", arguments.get(1));
      }
      if (name.equals("date_sub") || name.equals("subdate")) {
        return binary(position, arguments.get(0), "-", arguments.get(1));
      }
    }
    SqlLiteral quantifier = distinct ? SqlSelectKeyword.DISTINCT.symbol(position) : null;
    SqlNode call = new SqlBasicCall(operator(name, position), arguments, position, quantifier);
    return order == null ? call : Operators.WITHIN_GROUP.createCall(position, call, order);
  }

  /**
   * For a percentile or a mode, the ORDER BY names the value; a descending one counts from the top.
   */
  public static SqlNode withinGroup(
      SqlParserPos position,
      String name,
      boolean distinct,
      List<SqlNode> arguments,
      SqlNodeList order) {
    if (!(name.startsWith("percentile_") || name.equals("mode")) || order.size() != 1) {
      return function(position, name, distinct, arguments, order);
    }
    SortItem key = SortItem.of(order.get(0));
    List<SqlNode> all = new ArrayList<>(List.of(key.value()));
    for (SqlNode fraction : arguments) {
      if (!key.descending()) {
        all.add(fraction);
      } else if (name.equals("percentile_cont")) {
        all.add(call("-", position, number(position, "1"), fraction));
      } else {
        // A negative fraction counts from the top, but there is no negative zero.
        SqlNode isZero = call("=", position, fraction, number(position, "0"));
        all.add(call("if", position, isZero, number(position, "1"), negate(position, fraction)));
      }
    }
    return function(position, name.replace("percentile_", "quantile_"), distinct, all, null);
  }

  /** The call in a JDBC function escape, where a few names mean something else. */
  public static SqlNode jdbcFunction(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return node;
    }
    SqlParserPos position = call.getParserPosition();
    List<SqlNode> arguments = call.getOperandList();
    return switch (name(call)) {
      case "log" -> call("ln", position, arguments);
      case "concat" -> call("||", position, arguments);
      case "length" -> call("length", position, call("rtrim", position, arguments));
      case "insert" ->
          arguments.size() == 4
              ? call(
                  "overlay", position, IntStream.of(0, 3, 1, 2).mapToObj(arguments::get).toList())
              : call;
      case "dayofweek" -> {
        // Sunday is 1.
        SqlNode day =
            call("%", position, call("isodow", position, arguments), number(position, "7"));
        yield call("+", position, day, number(position, "1"));
      }
      default -> call;
    };
  }

  /** {@code SELECT items FROM from [WHERE where] [GROUP BY groupBy]}. */
  public static SqlSelect select(
      List<SqlNode> items, SqlNode from, @Nullable SqlNode where, @Nullable SqlNodeList groupBy) {
    SqlParserPos position = from.getParserPosition();
    return new SqlSelect(
        position,
        null,
        new SqlNodeList(items, position),
        from,
        where,
        groupBy,
        null,
        null,
        null,
        null,
        null,
        null,
        new SqlNodeList(position));
  }

  public static SqlSelect select(List<SqlNode> items, SqlNode from) {
    return select(items, from, null, null);
  }

  /** {@code table AS alias}, or {@code value AS alias}. */
  public static SqlNode as(SqlNode node, String alias, SqlParserPos position) {
    return Operators.AS.createCall(position, node, new SqlIdentifier(alias, position));
  }

  /** The condition is a list of names for USING, and absent for a cross or natural join. */
  public static SqlJoin join(
      SqlParserPos position,
      SqlNode left,
      boolean natural,
      JoinType type,
      SqlNode right,
      @Nullable SqlNode condition) {
    JoinConditionType kind =
        condition == null
            ? JoinConditionType.NONE
            : condition instanceof SqlNodeList ? JoinConditionType.USING : JoinConditionType.ON;
    return new SqlJoin(
        position,
        left,
        SqlLiteral.createBoolean(natural, position),
        type.symbol(position),
        right,
        kind.symbol(position),
        condition);
  }
}
