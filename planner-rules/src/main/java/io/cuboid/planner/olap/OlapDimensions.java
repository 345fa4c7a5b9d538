package io.cuboid.planner.olap;

import io.cuboid.planner.olap.JsonValue.Text;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a request may group and slice by: a table's columns, and the levels of its dates. */
final class OlapDimensions {
  private static final Pattern DATE_SUFFIX = Pattern.compile("(?i)(?<=.)_(date|time|at|on)$");

  /** A column, or one level of it. */
  record Dimension(String name, Column column, @Nullable DateLevel level) {
    Type type() {
      return level == null ? column.type() : level.type();
    }

    SqlFragment fragment(RequestLocation location) {
      return of(SqlFragment.name(location, column.name()));
    }

    /** This dimension's value, given a value of its column. */
    SqlFragment of(SqlFragment value) {
      return level == null ? value : level.of(value, column.type());
    }
  }

  /**
   * Candidates for a name, in order: columns, then levels named after a whole column ({@code
   * order_date_year}), then those after a shortened one ({@code order_year}).
   */
  private final List<List<Dimension>> byPrecedence;

  OlapDimensions(List<Column> columns) {
    byPrecedence =
        List.of(
            columns.stream().map(column -> new Dimension(column.name(), column, null)).toList(),
            levels(columns, name -> name),
            levels(columns, name -> DATE_SUFFIX.matcher(name).replaceFirst("")));
  }

  private static List<Dimension> levels(List<Column> columns, UnaryOperator<String> stem) {
    List<Dimension> levels = new ArrayList<>();
    for (Column column : columns) {
      for (DateLevel level : DateLevel.values()) {
        if (level.suits(column.type())) {
          levels.add(new Dimension(level.nameFor(stem.apply(column.name())), column, level));
        }
      }
    }
    return levels;
  }

  Optional<Dimension> find(Text name) {
    String key = Names.key(name.value());
    for (List<Dimension> rank : byPrecedence) {
      List<Dimension> found =
          rank.stream().filter(each -> Names.key(each.name()).equals(key)).toList();
      if (found.size() > 1) {
        List<String> fullNames = found.stream().map(OlapDimensions::fullName).toList();
        throw name.location()
            .error(
                SqlState.AMBIGUOUS_NAME,
                "'" + name.value() + "' could mean any of " + fullNames + "; write one of them");
      }
      if (!found.isEmpty()) {
        return Optional.of(found.get(0));
      }
    }
    return Optional.empty();
  }

  Dimension get(Text name) {
    Optional<Dimension> found = find(name);
    if (found.isEmpty()) {
      List<String> all = byPrecedence.stream().flatMap(List::stream).map(Dimension::name).toList();
      throw name.location()
          .error(
              SqlState.UNKNOWN_COLUMN,
              "unknown dimension '" + name.value() + "'" + Names.suggestion(name.value(), all));
    }
    return found.get();
  }

  private static String fullName(Dimension dimension) {
    DateLevel level = dimension.level();
    return level == null ? dimension.name() : level.nameFor(dimension.column().name());
  }
}
