package io.cuboid.planner.binder;

import io.cuboid.spi.expr.Expr;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The names in the clauses of a SELECT: the columns of FROM, and the aliases of its list. A column
 * comes before an alias, except where only the alias can be meant.
 *
 * @param visibleItems how many items of the list lend their aliases
 * @param afterList whether the clause is computed after the list, as HAVING and ORDER BY are
 */
record SelectScope(SelectBinder select, int visibleItems, boolean afterList) implements Scope {
  @Override
  public List<Field> fields() {
    return select.from().fields();
  }

  @Override
  public Optional<BoundExpr> find(
      List<String> qualifier, String name, SqlParserPos position, boolean inAggregate) {
    SelectList items = select.items();
    OptionalInt item =
        qualifier.isEmpty() ? items.withAlias(name, visibleItems) : OptionalInt.empty();
    if (item.isEmpty()) {
      return Scope.super.find(qualifier, name, position, inAggregate);
    }
    List<BoundExpr> columns =
        fields().stream()
            .filter(field -> field.bare() && field.name().equalsIgnoreCase(name))
            .map(field -> field.value().apply(position))
            .toList();
    boolean groupedAway =
        afterList
            && !inAggregate
            && groupBy().filter(groups -> columns.stream().noneMatch(groups::reads)).isPresent();
    // Of "SELECT a.id AS id FROM a, b GROUP BY id", only the alias is unambiguous.
    boolean ambiguous =
        columns.size() > 1
            && items.value(item.getAsInt()).expression() instanceof Expr.ColumnRef column
            && column.index() < select.from().width();
    return columns.isEmpty() || groupedAway || ambiguous
        ? Optional.of(items.value(item.getAsInt()))
        : Scope.super.find(qualifier, name, position, inAggregate);
  }

  @Override
  public List<String> aliases() {
    return select.items().names().stream().limit(visibleItems).toList();
  }

  @Override
  public Optional<GroupBy> groupBy() {
    return select.groupBy();
  }

  @Override
  public ComputedColumns computed() {
    return select.computed();
  }

  @Override
  public List<SqlNode> windows() {
    return select.windows();
  }
}
