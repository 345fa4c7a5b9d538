package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A column that FROM offers.
 *
 * @param table null for the column that USING makes of two
 * @param bare whether its name alone, or a star, finds it; USING hides the two that it merges
 * @param value its value, for a mention at some place
 */
record Field(
    String name,
    @Nullable TableAlias table,
    boolean bare,
    Function<SqlParserPos, BoundExpr> value) {
  Field qualifiedOnly() {
    return new Field(name, table, false, value);
  }

  /** Whether the names before a column's, of which there may be none, lead to this field. */
  boolean isUnder(List<String> qualifier) {
    return qualifier.isEmpty() ? bare : table != null && table.matches(qualifier);
  }

  /** The field that a name means. One that is spelt exactly so comes before another case of it. */
  static Optional<Field> find(
      List<Field> fields, List<String> qualifier, String name, SqlParserPos position) {
    List<Field> matches =
        fields.stream()
            .filter(field -> field.name.equalsIgnoreCase(name) && field.isUnder(qualifier))
            .toList();
    if (matches.size() > 1
        && matches.stream().allMatch(field -> field.table == matches.get(0).table)) {
      List<Field> exact = matches.stream().filter(field -> field.name.equals(name)).toList();
      if (exact.size() == 1) {
        return Optional.of(exact.get(0));
      }
    }
    if (matches.size() > 1) {
      String choices = matches.stream().map(Field::toString).collect(Collectors.joining(" or "));
      throw Positions.error(
          SqlState.AMBIGUOUS_NAME,
          position,
          "Column '" + name + "' is ambiguous; it could be " + choices);
    }
    return matches.stream().findFirst();
  }

  @Override
  public String toString() {
    return table == null || table.name().isEmpty() ? name : table.name() + "." + name;
  }
}
