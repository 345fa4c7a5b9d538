package io.cuboid.wide.tree;

import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The joins that produce a wide table's rows. The joined row has its nodes' columns, end to end.
 *
 * @param nodes the main fact, the other facts, and then each dimension after those that lead to it
 * @param values over the joined row, not yet {@link #filled}
 */
public record JoinTree(
    String name,
    List<JoinNode> nodes,
    List<Expr> values,
    List<String> names,
    String partition,
    WideTableOptions options,
    ChangeLog log) {
  public static final String CHANGED_AT = "_changed_at";

  public List<Column> joinedColumns() {
    return nodes.stream()
        .flatMap(
            node ->
                node.scan().columns().stream()
                    .map(column -> new Column(node.alias() + "." + column.name(), column.type())))
        .toList();
  }

  public List<Type> joinedTypes() {
    return joinedColumns().stream().map(Column::type).toList();
  }

  /** The columns that the definition selects. */
  public List<Column> columns() {
    return IntStream.range(0, names.size())
        .mapToObj(at -> new Column(names.get(at), values.get(at).type()))
        .toList();
  }

  public List<Plan.Scan> followedScans() {
    return nodes.stream().filter(JoinNode::followed).map(JoinNode::scan).toList();
  }

  /** The columns that may hold a column's value, of which the first that is not NULL does. */
  public List<Integer> origins(int column) {
    int part = nodes.get(0).key().indexOf(column);
    return part < 0
        ? List.of(column)
        : nodes.stream()
            .filter(JoinNode::fact)
            .map(fact -> fact.offset() + fact.key().get(part))
            .toList();
  }

  /** An expression in which the main fact's key comes from whichever fact has the row. */
  public Expr filled(Expr expression) {
    List<Expr> joined = Expr.columnsOf(joinedTypes());
    return expression.substitute(
        column -> {
          Type type = joined.get(column).type();
          List<Expr> origins = origins(column).stream().map(joined::get).toList();
          return origins.size() == 1
              ? origins.get(0)
              : new Expr.Case(
                  origins.stream()
                      .<Expr>map(origin -> new Expr.Not(new Expr.IsNull(origin)))
                      .toList(),
                  origins.stream().map(origin -> origin.as(type)).toList(),
                  new Expr.Literal(null, type));
        });
  }

  public List<Expr> outputs() {
    return values.stream().map(this::filled).toList();
  }

  /** What tells the rows apart, over the joined row. */
  public List<Expr> key() {
    List<Expr> joined = Expr.columnsOf(joinedTypes());
    return nodes.get(0).key().stream().map(column -> filled(joined.get(column))).toList();
  }

  /**
   * Each pair of equal values in a node's link: over the nodes before it, and over its own columns.
   */
  public List<Plan.Join.Key> link(JoinNode node) {
    List<Expr> joined = Expr.columnsOf(joinedTypes());
    JoinTree before =
        new JoinTree(
            name, nodes.subList(0, nodes.indexOf(node)), values, names, partition, options, log);
    List<Plan.Join.Key> pairs = new ArrayList<>();
    for (int part = 0; part < node.key().size(); part++) {
      Expr partner = before.filled(joined.get(node.partners().get(part)));
      Expr own = Expr.columnsOf(node.scan().types()).get(node.key().get(part));
      Type common = Coercion.commonType(partner.type(), own.type()).orElseThrow();
      pairs.add(new Plan.Join.Key(partner.as(common), own.as(common), false));
    }
    return pairs;
  }

  /** The joined rows, as a query would compute them from the sources. */
  public Plan batchJoin() {
    Plan joined = nodes.get(0).scan();
    for (JoinNode node : nodes.subList(1, nodes.size())) {
      joined =
          new Plan.Join(
              node.fact() ? Plan.Join.Kind.FULL : Plan.Join.Kind.LEFT,
              joined,
              node.scan(),
              link(node),
              Expr.Literal.TRUE);
    }
    return joined;
  }

  /**
   * Everything that the stored state depends on, by subject. If any of it changes, the state is of
   * no use.
   */
  public Map<String, String> assumptions() {
    Map<String, String> assumed = new TreeMap<>();
    for (JoinNode node : nodes) {
      List<String> declared = node.followed() ? log.declaredTypes(node.scan()) : List.of();
      for (int at = 0; at < node.width(); at++) {
        Column column = node.scan().columns().get(at);
        String zone =
            column.type().equals(Type.TIMESTAMP)
                ? " in " + Source.of(node.scan().table()).zone()
                : "";
        assumed.put(
            "The column " + node.table() + "." + column.name(),
            column.type() + (declared.isEmpty() ? "" : " from " + declared.get(at)) + zone);
      }
      assumed.put(
          "The key of '" + node.alias() + "'",
          (node.fact() ? "the facts' " : "") + node.keyNames());
    }
    assumed.put("The source's database", log.login().database());
    return assumed;
  }

  /** The tree, and the steps by which a change is applied, for EXPLAIN. */
  public List<String> describe() {
    List<Column> joined = joinedColumns();
    List<String> lines = new ArrayList<>();
    Map<JoinNode, Integer> depths = new HashMap<>();
    List<String> steps = new ArrayList<>();
    for (JoinNode node : nodes) {
      int last = node.partners().stream().max(Integer::compare).orElse(-1);
      depths.put(
          node,
          depths.entrySet().stream()
                  .filter(
                      each ->
                          each.getKey().offset() <= last
                              && last < each.getKey().offset() + each.getKey().width())
                  .mapToInt(Map.Entry::getValue)
                  .sum()
              + 1);
      String on =
          IntStream.range(0, node.partners().size())
              .mapToObj(
                  part ->
                      joined.get(node.offset() + node.key().get(part)).name()
                          + " = "
                          + joined.get(node.partners().get(part)).name())
              .collect(Collectors.joining(" AND "));
      String join = last < 0 ? "" : node.fact() ? "FULL JOIN " : "LEFT JOIN ";
      String how =
          node.followed()
              ? "follows the binlog"
              : "polled every " + options.poll().toSeconds() + " s";
      lines.add(
          "  ".repeat(Objects.requireNonNull(depths.get(node)))
              + join
              + node.table()
              + " "
              + node.alias()
              + (last < 0 ? ", keyed by " + node.keyNames() : " ON " + on)
              + " ("
              + how
              + ")");
      steps.add(
          last < 0
              ? "Find " + node.alias() + " by the changed key"
              : node.fact()
                  ? "Add " + node.alias() + ", filling the key from either side"
                  : "Look up " + node.alias() + ", and note the fact under its key");
    }
    steps.add("Compute " + String.join(", ", names) + " and " + CHANGED_AT);
    steps.add(
        "Replace the row, in the order of "
            + partition
            + ", and commit it with the binlog position");
    lines.add(0, "Join tree");
    lines.add("Steps");
    IntStream.range(0, steps.size())
        .forEach(at -> lines.add("  " + (at + 1) + ". " + steps.get(at)));
    return lines;
  }
}
