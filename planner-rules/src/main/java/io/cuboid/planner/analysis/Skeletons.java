package io.cuboid.planner.analysis;

import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Names;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Copies the FROM structure of a query for Calcite, which changes what it validates. Views and WITH
 * queries are written out, and each SELECT is left empty until its tables are validated.
 */
final class Skeletons {
  private static final SqlParserPos ZERO = SqlParserPos.ZERO;

  private final Analyzer analyzer;
  private final Tables tables;
  private final Map<SqlNode, Block> blocks = new HashMap<>();
  private final Map<SqlNode, Joining> joins = new HashMap<>();
  private final Map<SqlNode, TableName> names = new HashMap<>();
  private int items;

  /** A SELECT as it was written, with its ORDER BY and LIMIT. */
  record Block(
      SqlSelect select,
      List<SqlNode> order,
      @Nullable SqlNode offset,
      @Nullable SqlNode count,
      Setting setting) {}

  /** A join as it was written. */
  record Joining(SqlJoin join, Setting setting) {}

  Skeletons(Analyzer analyzer, Tables tables) {
    this.analyzer = analyzer;
    this.tables = tables;
  }

  Block block(SqlSelect copy) {
    return Objects.requireNonNull(blocks.get(copy));
  }

  Joining joining(SqlJoin copy) {
    return Objects.requireNonNull(joins.get(copy));
  }

  TableName name(SqlNode item) {
    return Objects.requireNonNull(names.get(item));
  }

  SqlNode query(SqlNode query, Setting setting) {
    return analyzer.nested(setting.position(query), () -> copy(query, setting));
  }

  private SqlNode copy(SqlNode query, Setting setting) {
    if (query instanceof SqlWith with) {
      Setting inner = setting;
      Set<String> seen = new HashSet<>();
      for (SqlNode node : with.withList) {
        SqlWithItem item = (SqlWithItem) node;
        if (!seen.add(Names.key(item.name.getSimple()))) {
          throw Positions.error(
              SqlState.ALREADY_EXISTS,
              setting.position(item),
              "WITH defines '" + item.name + "' twice");
        }
        countItem(setting.position(item));
        inner = inner.with(new Setting.CommonTable(item, inner, false));
      }
      return query(with.body, inner);
    }
    if (query instanceof SqlOrderBy ordered) {
      SqlSelect select =
          ordered.query instanceof SqlSelect inner
              ? inner
              : select(List.of(SqlIdentifier.STAR), ordered.query, ordered.getParserPosition());
      return select(new Block(select, ordered.orderList, ordered.offset, ordered.fetch, setting));
    }
    if (query.isA(SqlKind.SET_QUERY)) {
      return setOperation((SqlCall) query, setting);
    }
    SqlSelect select =
        query instanceof SqlSelect plain
            ? plain
            : select(List.of(SqlIdentifier.STAR), query, query.getParserPosition());
    return select(new Block(select, List.of(), null, null, setting));
  }

  private static SqlSelect select(
      List<SqlNode> items, @Nullable SqlNode from, SqlParserPos position) {
    return new SqlSelect(
        position,
        null,
        new SqlNodeList(items, ZERO),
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

  /** A chain of one operator becomes one call, so that its length costs no stack. */
  private SqlNode setOperation(SqlCall call, Setting setting) {
    Deque<SqlNode> chain = new ArrayDeque<>();
    SqlNode first = call;
    while (first instanceof SqlCall link && link.getOperator() == call.getOperator()) {
      chain.push(link.operand(1));
      first = link.operand(0);
    }
    chain.push(first);
    return call.getOperator()
        .createCall(
            setting.position(call),
            chain.stream().map(operand -> query(operand, setting)).toList());
  }

  private SqlNode select(Block block) {
    SqlSelect written = block.select();
    Setting setting = hinted(block.setting(), written.getHints());
    SqlNode from = written.getFrom();
    SqlSelect copy =
        select(List.of(), from == null ? null : item(from, setting), setting.position(written));
    countItem(copy.getParserPosition());
    // Calcite makes the scopes of these clauses before they are filled in.
    if (written.isDistinct()) {
      copy.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(ZERO)));
    }
    if (written.getGroup() != null
        || written.getHaving() != null
        || Stream.of(
                written.getSelectList(),
                written.getQualify(),
                written.getWindowList(),
                new SqlNodeList(block.order(), ZERO))
            .anyMatch(this::aggregates)) {
      copy.setGroupBy(new SqlNodeList(ZERO));
    }
    if (!block.order().isEmpty()) {
      copy.setOrderBy(new SqlNodeList(ZERO));
    }
    blocks.put(copy, new Block(written, block.order(), block.offset(), block.count(), setting));
    return copy;
  }

  /** Whether a clause calls an aggregate, other than in a subquery or over a window. */
  private boolean aggregates(@Nullable SqlNode clause) {
    Set<String> aggregates = analyzer.binder().functions().aggregateNames();
    Set<SqlNode> windowed = Collections.newSetFromMap(new IdentityHashMap<>());
    for (SqlNode node : Syntax.nodes(clause, node -> !node.isA(SqlKind.QUERY))) {
      if (node.getKind() == SqlKind.OVER) {
        windowed.add(AggregateCalls.function(((SqlCall) node).operand(0)));
      } else if (aggregates.contains(Syntax.name(node)) && !windowed.contains(node)) {
        return true;
      }
    }
    return false;
  }

  private Setting hinted(Setting setting, @Nullable SqlNodeList comments) {
    return comments == null
        ? setting
        : setting.with(HintComments.read(comments, setting.hints(), analyzer.warnings()));
  }

  private SqlNode item(SqlNode item, Setting setting) {
    SqlParserPos position = setting.position(item);
    if (Syntax.name(item).equals(Syntax.HINTED)) {
      return item(((SqlCall) item).operand(0), hinted(setting, ((SqlCall) item).operand(1)));
    }
    if (item instanceof SqlJoin join) {
      return analyzer.nested(position, () -> join(join, setting));
    }
    if (item.getKind() != SqlKind.AS) {
      return table(item, setting, null);
    }
    List<SqlNode> operands = ((SqlCall) item).getOperandList();
    List<String> alias =
        operands.stream().skip(1).map(name -> ((SqlIdentifier) name).getSimple()).toList();
    return table(
        operands.get(0),
        setting,
        new TableName("", alias.get(0), alias.subList(1, alias.size()), position));
  }

  private SqlNode join(SqlJoin join, Setting setting) {
    JoinType type =
        switch (join.getJoinType()) {
          case LEFT, LEFT_SEMI_JOIN, LEFT_ANTI_JOIN -> JoinType.LEFT;
          case RIGHT, FULL -> join.getJoinType();
          default -> JoinType.INNER;
        };
    SqlNode left = item(join.getLeft(), setting);
    SqlNode copy =
        Syntax.join(
            setting.position(join),
            left,
            false,
            type,
            item(join.getRight(), setting),
            SqlLiteral.createBoolean(true, ZERO));
    joins.put(copy, new Joining(join, setting));
    return copy;
  }

  private SqlNode table(SqlNode table, Setting setting, @Nullable TableName alias) {
    SqlParserPos position = setting.position(table);
    TableName unnamed = new TableName("", "", List.of(), position);
    if (table instanceof SqlIdentifier identifier) {
      String name = identifier.names.get(identifier.names.size() - 1);
      Setting.CommonTable common =
          identifier.isSimple()
              ? setting
                  .commonTables()
                  .filter(each -> each.name().equalsIgnoreCase(name))
                  .findFirst()
                  .orElse(null)
              : null;
      if (common != null) {
        return commonTable(common, setting, alias, position);
      }
      Tables.Found found = Positions.at(position, () -> tables.find(identifier.names, setting));
      return found(found, name, setting, alias, position);
    }
    if (table.getKind() == SqlKind.COLLECTION_TABLE) {
      SqlCall call = ((SqlCall) table).operand(0);
      List<Tables.Argument> arguments =
          call.getOperandList().stream().map(argument -> argument(argument, setting)).toList();
      Tables.Found found =
          Positions.at(position, () -> tables.call(Syntax.name(call), arguments, setting));
      if (found instanceof Tables.View) {
        analyzer.binder().noteClockRead();
      }
      return found(found, Syntax.name(call), setting, alias, position);
    }
    if (table.getKind() == SqlKind.VALUES) {
      return values((SqlCall) table, setting, Objects.requireNonNullElse(alias, unnamed));
    }
    // Bracketed joins with an alias are a subquery of all their columns.
    SqlNode query =
        table.isA(SqlKind.QUERY) ? table : select(List.of(SqlIdentifier.STAR), table, position);
    return named(query(query, setting), Objects.requireNonNullElse(alias, unnamed));
  }

  private SqlNode commonTable(
      Setting.CommonTable common, Setting use, @Nullable TableName alias, SqlParserPos position) {
    SqlWithItem item = common.item();
    if (common.open()) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED, position, "A recursive WITH query is not supported");
    }
    Setting written = common.inside().with(use.hints());
    List<String> columns =
        item.columnList == null ? List.of() : SqlIdentifier.simpleNames(item.columnList);
    return named(
        query(item.query, written),
        aliased(new TableName("", item.name.getSimple(), columns, position), alias));
  }

  private SqlNode found(
      Tables.Found found,
      String name,
      Setting setting,
      @Nullable TableName alias,
      SqlParserPos position) {
    if (found instanceof Tables.View view) {
      Setting inner =
          setting.inView(Names.key(view.schema() + "." + name), view.catalog(), position);
      SqlNode rows = query(view.query().syntax(), inner);
      return named(
          view.catalog().guard().lendsGrants() ? fenced(rows, inner, position) : rows,
          aliased(new TableName(view.schema(), name, view.query().columnNames(), position), alias));
    }
    Plan scan =
        found instanceof Tables.Added added
            ? new Plan.Scan(added.table(), setting.hints())
            : Positions.at(position, () -> tables.rows((Tables.Stored) found, name, setting));
    return named(
        analyzer.leaf(binder -> scan),
        aliased(new TableName(found.schema(), name, List.of(), position), alias));
  }

  /** Puts a {@link OptimizationFence} around a query that has been copied. */
  private SqlNode fenced(SqlNode rows, Setting setting, SqlParserPos position) {
    SqlSelect written = select(List.of(SqlIdentifier.STAR), null, position);
    written.setWhere(Syntax.call(OptimizationFence.FUNCTION, position));
    SqlSelect copy =
        select(List.of(), named(rows, new TableName("", "", List.of(), position)), position);
    written.setFrom(copy.getFrom());
    blocks.put(copy, new Block(written, List.of(), null, null, setting));
    return copy;
  }

  private static TableName aliased(TableName own, @Nullable TableName alias) {
    if (alias == null) {
      return own;
    }
    List<String> columns =
        Stream.concat(alias.columns().stream(), own.columns().stream().skip(alias.columns().size()))
            .toList();
    return new TableName("", alias.name(), columns, alias.position());
  }

  private Tables.Argument argument(SqlNode argument, Setting setting) {
    boolean named = argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT;
    SqlNode value = named ? ((SqlCall) argument).operand(0) : argument;
    return new Tables.Argument(
        named ? ((SqlCall) argument).<SqlIdentifier>operand(1).getSimple() : "",
        analyzer.decisive(value, setting));
  }

  private SqlNode values(SqlCall values, Setting setting, TableName name) {
    Optional<ValuesList> constant = analyzer.constantRows(values, setting);
    if (constant.isPresent()) {
      return named(analyzer.leaf(constant.get()::plan), name);
    }
    SqlParserPos position = setting.position(values);
    List<SqlNode> selects =
        values.getOperandList().stream()
            .map(row -> query(select(Syntax.fields(row), null, position), setting))
            .toList();
    List<String> columns =
        IntStream.range(0, Syntax.fields(values.operand(0)).size())
            .mapToObj(column -> "col" + column)
            .toList();
    return named(
        selects.size() == 1
            ? selects.get(0)
            : SqlStdOperatorTable.UNION_ALL.createCall(position, selects),
        aliased(new TableName("", "", columns, position), name));
  }

  private SqlNode named(SqlNode rows, TableName name) {
    SqlNode item =
        SqlStdOperatorTable.AS.createCall(
            name.position(), rows, new SqlIdentifier("$item" + items, ZERO));
    countItem(name.position());
    names.put(item, name);
    return item;
  }

  private void countItem(SqlParserPos position) {
    if (++items > Limits.TABLES) {
      throw Limits.tooManyTables(position);
    }
  }
}
