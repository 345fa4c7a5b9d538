package io.cuboid.wide.tree;

import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.change.WideQuery;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a definition's join tree, or tells all that is wrong with it. */
public final class JoinTreePlanner {
  private final WideQuery query;
  private final List<String> problems;
  private final Optional<ChangeLog> log;

  /** For each fact, its columns that equal the main fact's key, in that key's order. */
  private final Map<WideQuery.JoinedTable, List<Integer>> factKeys = new LinkedHashMap<>();

  private JoinTreePlanner(WideQuery query) {
    this.query = query;
    problems = new ArrayList<>(query.problems());
    log = query.tables().stream().findFirst().flatMap(main -> source(main).changeLog());
  }

  /** Looks only at the tables' definitions. */
  public static JoinTree plan(WideQuery query) {
    return new JoinTreePlanner(query).plan(Optional.empty());
  }

  /** Also checks the log, and that the keys are really unique. */
  public static JoinTree check(WideQuery query, PlanRunner runner) {
    return new JoinTreePlanner(query).plan(Optional.of(runner));
  }

  private JoinTree plan(Optional<PlanRunner> runner) {
    WideTableOptions options = WideTableOptions.of(query.options(), problems::add);
    checkColumns();
    findMainKey();
    query.tables().stream().skip(1).forEach(this::classify);
    List<Integer> used = usedColumns();
    List<JoinNode> nodes = inOrder().stream().map(table -> node(table, used)).toList();
    if (runner.isPresent()) {
      log.ifPresent(
          changes ->
              problems.addAll(
                  changes.obstacles(
                      nodes.stream().filter(JoinNode::followed).map(JoinNode::scan).toList())));
      nodes.stream()
          .skip(1)
          .filter(node -> !node.key().isEmpty())
          .forEach(
              node -> new UniquenessCheck(node, runner.get()).problem().ifPresent(problems::add));
    }
    if (!problems.isEmpty()) {
      throw SqlState.INVALID_STATEMENT.error(
          "The wide table '"
              + query.name()
              + "' cannot be kept:"
              + problems.stream()
                  .distinct()
                  .map(problem -> "\n- " + problem)
                  .collect(Collectors.joining()));
    }
    List<Expr> values =
        query.values().stream()
            .map(
                value ->
                    value.type().equals(Type.NULL)
                        ? value.as(Type.INTEGER)
                        : value.renumber(used::indexOf))
            .toList();
    return new JoinTree(
        query.name(),
        nodes,
        values,
        query.names(),
        Names.find(query.partition(), query.names()).orElseThrow(),
        options,
        log.orElseThrow());
  }

  private void checkColumns() {
    Set<String> seen = new HashSet<>(Set.of(JoinTree.CHANGED_AT));
    query.names().stream()
        .filter(name -> !seen.add(Names.key(name)))
        .forEach(
            name -> problems.add("It would have two columns named '" + name + "'; rename one"));
    if (query.partition().isEmpty()) {
      problems.add(
          "It has no partition column; write PARTITION BY and one of its columns before AS");
    } else if (!seen.contains(Names.key(query.partition()))
        || query.partition().equalsIgnoreCase(JoinTree.CHANGED_AT)) {
      problems.add(
          "Its partition column '"
              + query.partition()
              + "' is not one that it selects"
              + Names.suggestion(query.partition(), query.names()));
    }
  }

  private void findMainKey() {
    if (query.tables().isEmpty()) {
      problems.add("It has no main fact; name one after FROM");
      return;
    }
    WideQuery.JoinedTable main = query.tables().get(0);
    Table table = main.scan().table();
    Optional<List<Integer>> key =
        log.flatMap(
            changes ->
                changes.uniqueKeys(table).stream()
                    .filter(
                        fields ->
                            fields.stream()
                                .noneMatch(field -> isOptional(table.columns().get(field))))
                    .findFirst());
    if (log.isEmpty()) {
      problems.add(
          "The main fact "
              + table.qualifiedName()
              + " must be a table of MySQL or MariaDB, whose binlog can be followed");
    } else if (key.isEmpty()) {
      problems.add("The main fact " + table.qualifiedName() + " needs a primary key");
    }
    factKeys.put(main, key.orElse(List.of()));
  }

  /** A date is never known to be NOT NULL, since one that does not exist reads as NULL. */
  private static boolean isOptional(Column column) {
    return column.nullable()
        && !column.type().equals(Type.DATE)
        && !column.type().equals(Type.TIMESTAMP);
  }

  private void classify(WideQuery.JoinedTable table) {
    int parts = factKeys.values().iterator().next().size();
    Map<Integer, Integer> byPart = new TreeMap<>();
    for (WideQuery.JoinKey pair : table.on()) {
      factKeys.values().stream()
          .filter(key -> key.contains(pair.partner()))
          .findFirst()
          .ifPresent(key -> byPart.put(key.indexOf(pair.partner()), pair.own()));
    }
    boolean fact = parts > 0 && byPart.size() == parts && table.on().size() == parts;
    if (fact) {
      factKeys.put(table, List.copyOf(byPart.values()));
    }
    for (WideQuery.JoinKey pair : table.on()) {
      Type own = query.column(pair.own()).type();
      Type partner = query.column(pair.partner()).type();
      // Either fact's value may fill the key, which must not round it.
      boolean numbers =
          own.isExact() && partner.isExact() && (!fact || own.scale() == partner.scale());
      if (own.isFloating() || !(numbers || own.equals(partner))) {
        problems.add(
            "%s is %s and %s is %s, which cannot be keys of one link"
                .formatted(query.label(pair.own()), own, query.label(pair.partner()), partner));
      }
    }
  }

  private List<WideQuery.JoinedTable> inOrder() {
    return Stream.concat(factKeys.keySet().stream(), query.tables().stream()).distinct().toList();
  }

  /**
   * In the order of the joined row. Within a table that is by name, which no ALTER TABLE changes.
   */
  private List<Integer> usedColumns() {
    Set<Integer> used = new HashSet<>();
    query.values().forEach(value -> value.references().stream().forEach(used::add));
    factKeys.values().forEach(used::addAll);
    query.tables().stream()
        .flatMap(table -> table.on().stream())
        .forEach(pair -> used.addAll(List.of(pair.own(), pair.partner())));
    List<WideQuery.JoinedTable> order = inOrder();
    return used.stream()
        .sorted(
            Comparator.<Integer, Integer>comparing(column -> order.indexOf(query.tableOf(column)))
                .thenComparing(query::label))
        .toList();
  }

  private JoinNode node(WideQuery.JoinedTable table, List<Integer> used) {
    List<Integer> own =
        used.stream().filter(column -> query.tableOf(column).equals(table)).toList();
    WideQuery.JoinedTable main = query.tables().get(0);
    List<Integer> factKey = factKeys.get(table);
    List<Integer> key =
        factKey != null ? factKey : table.on().stream().map(WideQuery.JoinKey::own).toList();
    List<Integer> partners =
        table.equals(main)
            ? List.of()
            : factKey != null
                ? factKeys.values().iterator().next()
                : table.on().stream().map(WideQuery.JoinKey::partner).toList();
    return new JoinNode(
        table.alias(),
        new Plan.Scan(
            table.scan().table(),
            own.stream().map(column -> column - table.offset()).toList(),
            Hints.NONE),
        own.isEmpty() ? 0 : used.indexOf(own.get(0)),
        factKey != null,
        log.isPresent() && source(table) == source(main),
        key.stream().map(own::indexOf).toList(),
        partners.stream().map(used::indexOf).toList());
  }

  private static Source source(WideQuery.JoinedTable table) {
    return Source.of(table.scan().table());
  }
}
