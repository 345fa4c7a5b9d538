package io.cuboid.planner.wide;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.WideTableSelect;
import io.cuboid.spi.change.WideQuery;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Binds a wide table's links and columns. An unknown name fails at once; other problems are
 * collected, to be reported together.
 */
public final class WideBinder {
  private final Binder binder;
  private final WideTableSelect syntax;
  private final List<String> problems = new ArrayList<>();
  private final List<WideQuery.JoinedTable> tables = new ArrayList<>();
  private final List<SqlNode> values = new ArrayList<>();
  private final BitSet starred = new BitSet();
  private final List<String> names = new ArrayList<>();

  private WideBinder(Binder binder, WideTableSelect syntax) {
    this.binder = binder;
    this.syntax = syntax;
  }

  public static WideQuery bind(String name, ObjectDefinition.WideTable definition, Binder binder) {
    WideBinder wide = new WideBinder(binder, definition.query());
    String unsupported = wide.syntax.unsupportedClause();
    if (!unsupported.isEmpty()) {
      wide.problems.add(
          "It has " + unsupported + "; a wide table has only LINK joins and scalar functions");
    }
    List<Expr> values = wide.syntax.tables().isEmpty() ? List.of() : wide.bind();
    return new WideQuery(
        name,
        wide.tables,
        values,
        wide.names,
        definition.partition(),
        definition.options(),
        wide.problems);
  }

  private List<Expr> bind() {
    List<List<SqlNode>> sides = syntax.tables().stream().map(this::sides).toList();
    Flat flat = flat(sides.stream().flatMap(List::stream).toList());
    Iterator<Expr> columns = flat.values().iterator();
    int offset = 0;
    for (int at = 0; at < sides.size(); at++) {
      Plan.Scan scan = flat.scans().get(at);
      String alias = syntax.tables().get(at).alias().text();
      List<WideQuery.JoinKey> pairs = new ArrayList<>();
      for (int side = 0; side < sides.get(at).size(); side += 2) {
        int one = ((Expr.ColumnRef) columns.next()).index();
        int other = ((Expr.ColumnRef) columns.next()).index();
        WideQuery.JoinKey pair = new WideQuery.JoinKey(Math.max(one, other), Math.min(one, other));
        if (pair.partner() < offset
            && pair.own() >= offset
            && pair.own() < offset + scan.fields().size()) {
          pairs.add(pair);
        } else {
          problems.add(
              "Each equality in the link to '"
                  + alias
                  + "' must have one of its columns and one of an earlier table");
        }
      }
      tables.add(new WideQuery.JoinedTable(alias, scan, offset, pairs));
      offset += scan.fields().size();
    }
    syntax.items().forEach(this::add);
    return withoutRepeatedKeys(flat(values).values());
  }

  /** The operands of the equalities in a link's condition, in pairs. */
  private List<SqlNode> sides(WideTableSelect.Link link) {
    List<SqlNode> sides = new ArrayList<>();
    Deque<SqlNode> pending = new ArrayDeque<>(link.on().stream().toList());
    while (!pending.isEmpty()) {
      SqlNode condition = pending.pop();
      List<SqlNode> operands =
          condition instanceof SqlCall call ? call.getOperandList() : List.of();
      if (Syntax.name(condition).equals("and")) {
        pending.addAll(operands);
      } else if (Syntax.name(condition).equals("=")
          && operands.stream().allMatch(SqlIdentifier.class::isInstance)) {
        sides.addAll(operands);
      } else {
        problems.add(
            "The link to '"
                + link.alias().text()
                + "' may have only equalities of columns, joined by AND");
      }
    }
    return sides;
  }

  private void add(WideTableSelect.Item item) {
    if (item.value() instanceof SqlIdentifier star && star.isStar()) {
      List<WideQuery.JoinedTable> meant =
          tables.stream()
              .filter(
                  table ->
                      star.names.size() == 1 || table.alias().equalsIgnoreCase(star.names.get(0)))
              .toList();
      if (meant.isEmpty()) {
        throw item.start()
            .error(SqlState.UNKNOWN_TABLE, "Unknown table '" + star.names.get(0) + "'");
      }
      for (WideQuery.JoinedTable table : meant) {
        for (Column column : table.scan().columns()) {
          starred.set(values.size());
          values.add(
              new SqlIdentifier(List.of(table.alias(), column.name()), item.start().position()));
          names.add(column.name());
        }
      }
      return;
    }
    Optional<String> name = item.name().map(Name::text);
    if (name.isEmpty() && item.value() instanceof SqlIdentifier column) {
      name = Optional.of(column.names.get(column.names.size() - 1));
    }
    String place =
        name.map(text -> "'" + text + "'")
            .orElse(
                "The value in line " + item.start().line() + ", column " + item.start().column());
    if (Syntax.nodes(item.value(), node -> true).stream().anyMatch(this::readsOtherRows)) {
      problems.add(
          place
              + " has an aggregate, a window or a subquery; a wide table has only scalar functions");
    } else if (name.isEmpty()) {
      problems.add(place + " needs AS and a name");
    } else {
      values.add(item.value());
      names.add(name.get());
    }
  }

  private boolean readsOtherRows(SqlNode node) {
    return node.isA(SqlKind.QUERY)
        || node.getKind() == SqlKind.OVER
        || binder.functions().aggregateNames().contains(Syntax.name(node));
  }

  /** Drops a linked table's key from a {@code *} if the column that it equals is selected too. */
  private List<Expr> withoutRepeatedKeys(List<Expr> bound) {
    List<Expr> kept = new ArrayList<>(bound);
    for (int at = starred.length() - 1; at >= 0; at = starred.previousSetBit(at - 1)) {
      int column = ((Expr.ColumnRef) bound.get(at)).index();
      if (tables.stream()
          .flatMap(table -> table.on().stream())
          .anyMatch(
              pair ->
                  pair.own() == column
                      && bound.stream()
                          .anyMatch(
                              value ->
                                  value instanceof Expr.ColumnRef other
                                      && other.index() == pair.partner()))) {
        kept.remove(at);
        names.remove(at);
      }
    }
    return kept;
  }

  /** Expressions over the concatenated columns of some scans. */
  private record Flat(List<Plan.Scan> scans, List<Expr> values) {}

  /**
   * Binds expressions as a SELECT over all the tables. The joins are FULL so that no column is
   * assumed to be NOT NULL.
   */
  private Flat flat(List<SqlNode> selected) {
    SqlParserPos nowhere = SqlParserPos.ZERO;
    SqlNode always = SqlLiteral.createBoolean(true, nowhere);
    SqlNode from =
        syntax.tables().stream()
            .map(
                link ->
                    Syntax.as(
                        link.table().identifier(), link.alias().text(), link.alias().position()))
            .reduce(
                (left, right) -> Syntax.join(nowhere, left, false, JoinType.FULL, right, always))
            .orElseThrow();
    Query query = Query.of(Syntax.select(selected.isEmpty() ? List.of(always) : selected, from));
    Binder.Draft draft = binder.draft(query, List.of());
    if (!draft.repeatable()) {
      problems.add(
          "It reads the clock or a function whose result varies, so its rows would change without their sources");
    }
    List<Plan.Scan> scans = new ArrayList<>();
    return new Flat(scans, flatten(draft.plan(), scans).subList(0, selected.size()));
  }

  private static List<Expr> flatten(Plan plan, List<Plan.Scan> scans) {
    if (plan instanceof Plan.Scan scan) {
      int offset = scans.stream().mapToInt(Plans::width).sum();
      scans.add(scan);
      return Plans.references(scan.types(), offset);
    }
    if (plan instanceof Plan.Project project) {
      List<Expr> input = flatten(project.input(), scans);
      return Plans.map(project.expressions(), value -> value.substitute(input::get));
    }
    if (plan instanceof Plan.Join join) {
      return Plans.concat(flatten(join.left(), scans), flatten(join.right(), scans));
    }
    throw SqlState.INVALID_STATEMENT.error("A wide table has only LINK joins and scalar functions");
  }
}
