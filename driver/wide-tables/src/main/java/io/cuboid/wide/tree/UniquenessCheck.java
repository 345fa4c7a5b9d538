package io.cuboid.wide.tree;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a linked table has at most one row for each key: by an index, or else in its rows. */
record UniquenessCheck(JoinNode node, PlanRunner runner) {
  /** The most sets of columns that are tried as a better key, since each try reads the table. */
  private static final int MAX_TRIES = 40;

  Optional<String> problem() {
    Table table = node.scan().table();
    List<Integer> key = node.key().stream().map(node.scan().fields()::get).distinct().toList();
    List<List<Integer>> declared =
        Source.of(table).changeLog().map(log -> log.uniqueKeys(table)).orElse(List.of());
    if (declared.stream().anyMatch(key::containsAll)) {
      return Optional.empty();
    }
    return repeated(key)
        .map(
            row ->
                "The link to '%s' is neither one-to-one nor many-to-one: %s has %s rows whose %s is %s. %s"
                    .formatted(
                        node.alias(),
                        node.table(),
                        row[key.size()],
                        names(key),
                        Arrays.asList(row).subList(0, key.size()),
                        declared.stream()
                            .findFirst()
                            .or(() -> search(key))
                            .map(unique -> "A key that is unique is " + names(unique))
                            .orElse("No unique key was found")));
  }

  private Optional<List<Integer>> search(List<Integer> key) {
    List<Column> columns = node.scan().table().columns();
    List<Integer> others =
        IntStream.range(0, columns.size())
            .filter(field -> !key.contains(field) && !columns.get(field).type().isFloating())
            .boxed()
            .toList();
    return Stream.concat(
            others.stream().map(List::of),
            others.stream().map(field -> Stream.concat(key.stream(), Stream.of(field)).toList()))
        .limit(MAX_TRIES)
        .filter(candidate -> repeated(candidate).isEmpty())
        .findFirst();
  }

  /** A value that several rows have, and their number. NULL links to nothing, so it may repeat. */
  private Optional<@Nullable Object[]> repeated(List<Integer> fields) {
    Plan scan = new Plan.Scan(node.scan().table(), fields, Hints.NONE);
    List<Expr> keys = Expr.columnsOf(scan.types());
    Plan known =
        scan.filtered(keys.stream().<Expr>map(key -> new Expr.Not(new Expr.IsNull(key))).toList());
    Plan counted =
        new Plan.Aggregate(
            known, keys, List.of(runner.count()), Collections.nCopies(keys.size() + 1, "key"));
    Expr several =
        new Expr.Compare(
            Comparison.GREATER,
            new Expr.ColumnRef(keys.size(), Type.BIGINT),
            new Expr.Literal(1L, Type.BIGINT));
    return runner.firstRows(new Plan.Filter(counted, several), 1).stream().findFirst();
  }

  private List<String> names(List<Integer> fields) {
    return fields.stream().map(field -> node.scan().table().columns().get(field).name()).toList();
  }
}
