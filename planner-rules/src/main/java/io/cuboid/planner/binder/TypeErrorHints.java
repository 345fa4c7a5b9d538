package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** One stray cell makes a file's column text. An error about its type should name that cell. */
final class TypeErrorHints {
  private static final int MAX_REASONS = 3;

  private TypeErrorHints() {}

  /** The failure, with the reasons that the tables give for the text columns a query names. */
  static CuboidException explain(CuboidException failure, SqlNode query, List<Table> tables) {
    SqlState state = failure.state();
    if ((state != SqlState.TYPE_MISMATCH && state != SqlState.UNKNOWN_FUNCTION)
        || !failure.getMessage().contains("VARCHAR")) {
      return failure;
    }
    Set<String> named =
        Syntax.nodes(query, node -> true).stream()
            .filter(SqlIdentifier.class::isInstance)
            .flatMap(node -> ((SqlIdentifier) node).names.stream())
            .map(Names::key)
            .collect(Collectors.toSet());
    String reasons =
        tables.stream()
            .flatMap(
                table ->
                    IntStream.range(0, table.columns().size())
                        .filter(
                            field -> named.contains(Names.key(table.columns().get(field).name())))
                        .mapToObj(table::whyText))
            .flatMap(Optional::stream)
            .distinct()
            .limit(MAX_REASONS)
            .collect(Collectors.joining(". "));
    return reasons.isEmpty()
        ? failure
        : state.error(failure.getMessage() + ". " + reasons, failure);
  }
}
