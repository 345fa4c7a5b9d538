package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * A fact of a cube as it was written.
 *
 * @param join how its groups are joined to those of the cube's earlier facts
 */
public record FactDefinition(
    Name name,
    Plan.Join.Kind join,
    SqlNode from,
    @Nullable SqlNode where,
    List<CubeMember> dimensions,
    List<CubeMember> measures) {
  /** The query of its dimensions and then its measures, grouped by the dimensions. */
  public Query query() {
    SqlNodeList groupBy = new SqlNodeList(name.position());
    for (CubeMember dimension : dimensions) {
      groupBy.add(Syntax.number(dimension.name().position(), Integer.toString(groupBy.size() + 1)));
    }
    if (dimensions.isEmpty()) {
      groupBy.add(Syntax.call(Syntax.ROW, name.position()));
    }
    return Query.of(Syntax.select(values().toList(), from, where, groupBy));
  }

  /** This fact with no dimensions and only the given measure. */
  public FactDefinition measuring(CubeMember measure) {
    return new FactDefinition(name, join, from, where, List.of(), List.of(measure));
  }

  /** The joins that lead from its first table to the others. */
  public List<SqlJoin> joins() {
    List<SqlJoin> joins = new ArrayList<>();
    for (SqlNode left = from; left instanceof SqlJoin next; left = next.getLeft()) {
      joins.add(next);
    }
    return joins;
  }

  /**
   * The alias or name of its first table, and then of each joined one; empty for an unnamed
   * subquery.
   */
  public List<String> aliases() {
    List<SqlJoin> joins = joins();
    List<String> aliases = new ArrayList<>();
    joins.forEach(join -> aliases.add(0, alias(join.getRight())));
    aliases.add(0, alias(joins.isEmpty() ? from : joins.get(joins.size() - 1).getLeft()));
    return aliases;
  }

  private static String alias(SqlNode table) {
    if (table instanceof SqlIdentifier name) {
      return name.names.get(name.names.size() - 1);
    }
    if (table.getKind() == SqlKind.AS) {
      return alias(((SqlCall) table).operand(1));
    }
    return Syntax.name(table).equals(Syntax.HINTED) ? alias(((SqlCall) table).operand(0)) : "";
  }

  /** Its dimensions, measures, WHERE and join conditions, but nothing inside subqueries in FROM. */
  public Stream<SqlNode> expressions() {
    Stream<SqlNode> conditions =
        joins().stream().flatMap(each -> Stream.ofNullable(each.getCondition()));
    return Stream.of(values(), Stream.ofNullable(where), conditions).flatMap(part -> part);
  }

  private Stream<SqlNode> values() {
    return Stream.concat(dimensions.stream(), measures.stream()).map(CubeMember::value);
  }
}
