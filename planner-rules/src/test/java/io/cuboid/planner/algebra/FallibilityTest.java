package io.cuboid.planner.algebra;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class FallibilityTest {
  private static boolean cannotFail(String operator, Expr second, Type result) {
    Expr first = new Expr.ColumnRef(0, second.type());
    return Fallibility.cannotFail(new Expr.Call(operator, List.of(first, second), result, true));
  }

  @Test
  void arithmeticCannotFailWhereItsTypeHasRoomForEveryResult() {
    Expr price = new Expr.ColumnRef(1, Type.decimal(9, 2));
    assertThat(cannotFail("*", price, Type.decimal(18, 4))).isTrue();
    assertThat(cannotFail("/", new Expr.Literal(2.0, Type.DOUBLE), Type.DOUBLE)).isTrue();

    Expr wide = new Expr.ColumnRef(1, Type.decimal(38, 2));
    assertThat(cannotFail("+", wide, Type.decimal(38, 2))).isFalse();
    assertThat(cannotFail("+", Literals.integer(1), Type.INTEGER)).isFalse();
    assertThat(cannotFail("/", new Expr.Literal(0.5, Type.DOUBLE), Type.DOUBLE)).isFalse();
  }
}
