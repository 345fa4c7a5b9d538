package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The keys of a GROUP BY and its grouping sets, and the functions that tell the sets apart. */
final class GroupBy {
  private final BindState state;
  private final SelectBinder select;
  private final Function<SqlNode, Key> resolver;
  private final SqlParserPos position;
  private final List<BoundExpr> keys = new ArrayList<>();
  private final List<List<Member>> sets;

  /** An expression of GROUP BY, and the name that it has there. */
  record Key(BoundExpr value, String name) {}

  private record Member(int key, String name) {}

  GroupBy(
      BindState state,
      SelectBinder select,
      List<SqlNode> clause,
      Function<SqlNode, Key> resolver,
      SqlParserPos position) {
    this.state = state;
    this.select = select;
    this.resolver = resolver;
    this.position = position;
    this.sets = product(clause);
  }

  List<BoundExpr> keys() {
    return keys;
  }

  /** Whether it has just one set, of all its keys. */
  boolean isPlain() {
    return sets.size() == 1 && sets.get(0).size() == keys.size();
  }

  /** The positions of each set's keys. */
  List<List<Integer>> sets() {
    return sets.stream().map(set -> set.stream().map(Member::key).sorted().toList()).toList();
  }

  /** Whether a key reads this column. */
  boolean reads(BoundExpr column) {
    return keys.stream()
        .anyMatch(key -> Plans.nodes(key.expression()).contains(column.expression()));
  }

  CuboidException notGrouped(Expr.ColumnRef column) {
    return Positions.error(
        SqlState.BAD_GROUPING,
        state.position(column),
        "Column '"
            + select.from().columnNames().get(column.index())
            + "' must be in GROUP BY or inside an aggregate");
  }

  /** Every way to take one set from each element. */
  private List<List<Member>> product(List<SqlNode> elements) {
    List<List<Member>> product = List.of(List.of());
    for (SqlNode element : elements) {
      List<List<Member>> factor = sets(element);
      checkCount((long) product.size() * factor.size());
      product =
          product.stream()
              .flatMap(left -> factor.stream().map(right -> union(List.of(left, right))))
              .toList();
    }
    return product;
  }

  private List<List<Member>> sets(SqlNode element) {
    List<SqlNode> operands = element instanceof SqlCall call ? call.getOperandList() : List.of();
    return switch (Syntax.name(element)) {
      case Syntax.ROW -> product(operands);
      case "rollup" -> rollup(units(operands));
      case "cube" -> cube(units(operands));
      case Syntax.GROUPING_SETS -> {
        List<List<Member>> all = new ArrayList<>();
        for (SqlNode operand : operands) {
          all.addAll(sets(operand));
          checkCount(all.size());
        }
        yield all;
      }
      case Syntax.KEYS_AND_SETS -> {
        int listed = union(units((SqlNodeList) operands.get(0))).size();
        List<List<Member>> chosen = sets(operands.get(1));
        if (keys.size() > listed) {
          throw Positions.error(
              SqlState.BAD_GROUPING,
              position,
              "GROUPING SETS after a GROUP BY list may use only the keys of that list");
        }
        yield chosen;
      }
      default -> List.of(List.of(member(element)));
    };
  }

  /** The arguments of CUBE or ROLLUP, where a bracketed list comes and goes as one. */
  private List<List<Member>> units(List<SqlNode> operands) {
    return operands.stream()
        .map(unit -> Syntax.fields(unit).stream().map(this::member).toList())
        .toList();
  }

  private List<List<Member>> rollup(List<List<Member>> units) {
    checkCount(units.size() + 1L);
    return IntStream.rangeClosed(0, units.size())
        .mapToObj(dropped -> union(units.subList(0, units.size() - dropped)))
        .toList();
  }

  private List<List<Member>> cube(List<List<Member>> units) {
    int count = units.size();
    checkCount(1L << Math.min(count, Long.SIZE - 2));
    List<List<Member>> cube = new ArrayList<>();
    for (int dropped = 0; dropped < 1 << count; dropped++) {
      int bits = dropped;
      cube.add(
          union(
              IntStream.range(0, count)
                  .filter(unit -> (bits >> (count - 1 - unit) & 1) == 0)
                  .mapToObj(units::get)
                  .toList()));
    }
    return cube;
  }

  private void checkCount(long count) {
    if (count > state.maxGroupingSets()) {
      throw Positions.error(
          SqlState.LIMIT_EXCEEDED,
          position,
          "GROUP BY has at least %s grouping sets; the limit is %s, which SET max_grouping_sets changes"
              .formatted(count, state.maxGroupingSets()));
    }
    state.size().addTerms(count, position);
  }

  private static List<Member> union(List<List<Member>> parts) {
    Set<Integer> seen = new HashSet<>();
    return parts.stream().flatMap(List::stream).filter(member -> seen.add(member.key())).toList();
  }

  private Member member(SqlNode expression) {
    Key key = resolver.apply(expression);
    int index = indexOf(key.value());
    if (index < 0) {
      keys.add(key.value());
    }
    return new Member(index < 0 ? keys.size() - 1 : index, key.name());
  }

  private int indexOf(BoundExpr value) {
    return BoundExpr.indexOf(value.asColumn().expression(), keys);
  }

  /** {@code GROUPING(...)}: a 1 bit for each argument that the row's set leaves out. */
  BoundExpr bits(List<BoundExpr> arguments, SqlParserPos at) {
    if (arguments.isEmpty()) {
      return allBits(at);
    }
    List<Integer> asked = arguments.stream().map(this::indexOf).toList();
    if (asked.contains(-1)) {
      throw Positions.error(
          SqlState.BAD_GROUPING, at, "Each argument of GROUPING must be a key of GROUP BY");
    }
    return bitsOf(asked, at);
  }

  /** {@code grouping__id}. */
  BoundExpr allBits(SqlParserPos at) {
    return bitsOf(IntStream.range(0, keys.size()).boxed().toList(), at);
  }

  private BoundExpr bitsOf(List<Integer> asked, SqlParserPos at) {
    if (asked.size() >= Long.SIZE) {
      throw Positions.error(SqlState.LIMIT_EXCEEDED, at, "GROUPING has bits for at most 63 keys");
    }
    return bySet(
        at,
        set -> {
          long bits = 0;
          for (int key : asked) {
            bits = bits << 1 | (set.stream().anyMatch(member -> member.key() == key) ? 0 : 1);
          }
          return Literals.bigint(bits);
        });
  }

  /** {@code GROUPING_NAME()}. */
  BoundExpr name(SqlParserPos at) {
    return bySet(
        at,
        set ->
            new Expr.Literal(
                set.stream().map(Member::name).collect(Collectors.joining(":")), Type.VARCHAR));
  }

  private BoundExpr bySet(SqlParserPos at, Function<List<Member>, Expr.Literal> constant) {
    List<BoundExpr> operands =
        new ArrayList<>(sets.stream().map(constant).map(value -> BoundExpr.of(value)).toList());
    if (isPlain()) {
      return operands.get(0);
    }
    Expr column = select.computed().add(new ComputedColumns.GroupingSet(), Type.INTEGER, List.of());
    BoundExpr set = BoundExpr.of(column, BoundExpr.Content.AGGREGATE);
    operands.add(0, state.call("+", List.of(set, BoundExpr.of(Literals.bigint(1))), at));
    return state.call("elt", operands, at);
  }
}
