package io.cuboid.planner.analysis;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.binding.Form;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.Syntax;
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
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;

/**
 * The keys of a GROUP BY and its sets. Calcite would merge repeated sets and reorder the keys, so
 * it is shown a plain GROUP BY with one more key, which stands for the position of a row's set.
 */
final class Grouping {
  private final Analyzer analyzer;
  private final Function<SqlNode, Key> resolver;
  private final SqlParserPos position;
  private final List<Value.Computed> keys = new ArrayList<>();
  private final List<List<Member>> sets;

  /** An expression of GROUP BY, and the name that it has there. */
  record Key(Value.Computed value, String name) {}

  private record Member(int key, String name) {}

  Grouping(
      Analyzer analyzer,
      List<SqlNode> clause,
      Function<SqlNode, Key> resolver,
      SqlParserPos position) {
    this.analyzer = analyzer;
    this.resolver = resolver;
    this.position = position;
    this.sets = product(clause);
  }

  /** The keys for Calcite's GROUP BY. */
  List<SqlNode> nodes() {
    return Stream.concat(keys.stream(), isPlain() ? Stream.empty() : Stream.of(setNumber()))
        .map(Value.Computed::node)
        .toList();
  }

  private boolean isPlain() {
    return sets.size() == 1 && sets.get(0).size() == keys.size();
  }

  private Value.Computed setNumber() {
    List<List<Integer>> positions =
        sets.stream().map(set -> set.stream().map(Member::key).sorted().toList()).toList();
    return analyzer
        .calls()
        .of(new Form.GroupingSet(positions), Type.INTEGER, new Calls.Inputs(), position);
  }

  /** Whether a key reads this column. */
  boolean reads(Value column) {
    return column instanceof Value.Computed computed
        && keys.stream()
            .flatMap(key -> Syntax.nodes(key.node(), node -> true).stream())
            .anyMatch(node -> node.equalsDeep(computed.node(), Litmus.IGNORE));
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
    if (count > analyzer.maxGroupingSets()) {
      throw Positions.error(
          SqlState.LIMIT_EXCEEDED,
          position,
          "GROUP BY has at least %s grouping sets; the limit is %s, which SET max_grouping_sets changes"
              .formatted(count, analyzer.maxGroupingSets()));
    }
    analyzer.countTerms(count, position);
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

  private int indexOf(Value.Computed value) {
    return IntStream.range(0, keys.size())
        .filter(key -> keys.get(key).node().equalsDeep(value.node(), Litmus.IGNORE))
        .findFirst()
        .orElse(-1);
  }

  /** {@code GROUPING(...)}: a 1 bit for each argument that the row's set leaves out. */
  Value bits(List<Value> arguments, SqlParserPos at) {
    if (arguments.isEmpty()) {
      return allBits(at);
    }
    List<Integer> asked =
        arguments.stream()
            .map(argument -> indexOf(analyzer.calls().computed(argument, at)))
            .toList();
    if (asked.contains(-1)) {
      throw Positions.error(
          SqlState.BAD_GROUPING, at, "Each argument of GROUPING must be a key of GROUP BY");
    }
    return bitsOf(asked, at);
  }

  /** {@code grouping__id}. */
  Value allBits(SqlParserPos at) {
    return bitsOf(IntStream.range(0, keys.size()).boxed().toList(), at);
  }

  private Value bitsOf(List<Integer> asked, SqlParserPos at) {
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
  Value name(SqlParserPos at) {
    return bySet(
        at,
        set ->
            new Expr.Literal(
                set.stream().map(Member::name).collect(Collectors.joining(":")), Type.VARCHAR));
  }

  private Value bySet(SqlParserPos at, Function<List<Member>, Expr.Literal> constant) {
    List<Value> operands =
        new ArrayList<>(sets.stream().map(constant).map(Expressions::constant).toList());
    if (isPlain()) {
      return operands.get(0);
    }
    operands.add(
        0,
        analyzer
            .calls()
            .scalar("+", List.of(setNumber(), Expressions.constant(Literals.bigint(1))), at));
    return analyzer.calls().scalar("elt", operands, at);
  }
}
