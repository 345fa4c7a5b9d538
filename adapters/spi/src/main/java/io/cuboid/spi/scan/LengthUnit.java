package io.cuboid.spi.scan;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the length of a text counts. */
public enum LengthUnit {
  BYTES,
  CHARACTERS;

  /**
   * The unit in which a text column's length, and whether it is NULL, is all that some expressions
   * use of it. Null if they use more.
   */
  public static @Nullable LengthUnit sufficientFor(List<Expr> expressions, int column) {
    Set<LengthUnit> units = EnumSet.allOf(LengthUnit.class);
    expressions.forEach(expression -> narrow(units, expression, column));
    return units.isEmpty() ? null : units.iterator().next();
  }

  private static void narrow(Set<LengthUnit> units, Expr expression, int column) {
    if (expression instanceof Expr.ColumnRef reference && reference.index() == column) {
      units.clear();
    }
    if (units.isEmpty()) {
      return;
    }
    Expr text = new Expr.ColumnRef(column, Type.VARCHAR);
    for (Expr operand : expression.operands()) {
      if (!operand.equals(text)) {
        narrow(units, operand, column);
      } else if (expression instanceof Expr.Call call) {
        units.removeIf(unit -> !call.function().equals(unit == BYTES ? "octet_length" : "length"));
      } else if (!(expression instanceof Expr.IsNull || comparesWithEmptyText(expression))) {
        units.clear();
      }
    }
  }

  private static boolean comparesWithEmptyText(Expr expression) {
    return expression instanceof Expr.Compare
        && expression.operands().contains(new Expr.Literal("", Type.VARCHAR));
  }
}
