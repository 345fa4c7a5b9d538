package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.SqlState;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The items of a SELECT, with its stars written out. Each is resolved when it is first needed. */
final class SelectList {
  private final BindState state;
  private final List<Item> items = new ArrayList<>();

  private static final class Item {
    final String name;
    final boolean aliased;
    final Supplier<BoundExpr> resolver;
    final SqlParserPos position;
    @Nullable BoundExpr value;

    Item(String name, boolean aliased, Supplier<BoundExpr> resolver, SqlParserPos position) {
      this.name = name;
      this.aliased = aliased;
      this.resolver = resolver;
      this.position = position;
    }
  }

  /**
   * Lists the items.
   *
   * @param within how the item at a position is resolved; it sees the aliases before it
   */
  SelectList(BindState state, List<SqlNode> written, IntFunction<ExpressionBinder> within) {
    this.state = state;
    for (SqlNode item : written) {
      ExpressionBinder expressions = within.apply(items.size());
      SqlParserPos position = expressions.position(item);
      if (item instanceof SqlIdentifier star && star.isStar()) {
        List<Field> fields =
            expressions.fieldsUnder(star.names.subList(0, star.names.size() - 1), position);
        if (fields.isEmpty()) {
          throw Positions.error(
              SqlState.INVALID_STATEMENT, position, "SELECT * needs a FROM with columns");
        }
        fields.forEach(
            field ->
                items.add(
                    new Item(field.name(), false, () -> field.value().apply(position), position)));
      } else if (item.getKind() == SqlKind.AS) {
        SqlCall aliased = (SqlCall) item;
        items.add(
            new Item(
                aliased.<SqlIdentifier>operand(1).getSimple(),
                true,
                () -> expressions.value(aliased.operand(0)),
                position));
      } else {
        items.add(
            new Item(
                ColumnLabels.of(item, expressions.scope().fields()),
                false,
                () -> expressions.value(item),
                position));
      }
    }
  }

  int size() {
    return items.size();
  }

  String name(int index) {
    return items.get(index).name;
  }

  List<String> names() {
    return items.stream().map(item -> item.name).toList();
  }

  BoundExpr value(int index) {
    Item item = items.get(index);
    BoundExpr value = item.value;
    if (value == null) {

      value = item.resolver.get().asColumn();
      item.value = value;
    }
    state.size().addTerms(value.size(), item.position);
    return value;
  }

  /** The first item, of those before a position, that has this alias. */
  OptionalInt withAlias(String name, int before) {
    return IntStream.range(0, Math.min(before, size()))
        .filter(index -> items.get(index).aliased && name(index).equalsIgnoreCase(name))
        .findFirst();
  }

  /**
   * The item that a bare name in ORDER BY means: by its alias, or else as the only one so named.
   */
  OptionalInt withName(String name) {
    int[] named =
        IntStream.range(0, size()).filter(index -> name(index).equalsIgnoreCase(name)).toArray();
    return named.length == 1 ? OptionalInt.of(named[0]) : withAlias(name, size());
  }

  /** The item that a whole number in GROUP BY or ORDER BY means. */
  OptionalInt atPosition(SqlNode node, SqlParserPos position) {
    if (!(node instanceof SqlNumericLiteral number && number.isExact() && number.isInteger())) {
      return OptionalInt.empty();
    }
    double ordinal = number.getValueAs(BigDecimal.class).doubleValue();
    if (ordinal < 1 || ordinal > size()) {
      throw Positions.error(
          SqlState.UNKNOWN_COLUMN,
          position,
          "There is no column " + number + "; the SELECT list has " + size());
    }
    return OptionalInt.of((int) ordinal - 1);
  }
}
