package io.cuboid.planner.binder;

import io.cuboid.planner.subquery.OuterReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A query around the subquery that is being bound, and the values that the subquery reads of it.
 */
final class OuterQuery {
  private final ExpressionBinder expressions;
  private final List<BoundExpr> read = new ArrayList<>();

  OuterQuery(ExpressionBinder expressions) {
    this.expressions = expressions;
  }

  /** The operands of the subquery, to which its {@link OuterReference}s point. */
  List<BoundExpr> read() {
    return read;
  }

  /** A name of the queries around some text, as that text sees it. */
  static Optional<BoundExpr> find(
      List<String> qualifier, String name, SqlParserPos position, BindContext context) {
    return find(qualifier, name, position, context.consumer(), context.outer());
  }

  /**
   * The value is handed down through each query from the one that has it to {@code through}.
   *
   * @param visible the nearest query whose names the text can see
   */
  private static Optional<BoundExpr> find(
      List<String> qualifier,
      String name,
      SqlParserPos position,
      @Nullable OuterQuery through,
      @Nullable OuterQuery visible) {
    if (through == null) {
      return Optional.empty();
    }
    BindContext around = through.expressions.context();
    Optional<BoundExpr> here =
        through == visible
            ? through.expressions.findHere(qualifier, name, position)
            : Optional.empty();
    OuterQuery next = through == visible ? around.outer() : visible;
    return here.or(() -> find(qualifier, name, position, around.consumer(), next))
        .map(through::reference);
  }

  private BoundExpr reference(BoundExpr value) {
    int slot = BoundExpr.indexOf(value.expression(), read);
    if (slot < 0) {
      slot = read.size();
      read.add(value);
    }
    return BoundExpr.of(new OuterReference(slot, value.type()), BoundExpr.Content.OUTER_COLUMN);
  }
}
