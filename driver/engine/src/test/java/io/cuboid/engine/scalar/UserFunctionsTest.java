package io.cuboid.engine.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.engine.expression.ExpressionCompiler;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.extension.ScalarFunction;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class UserFunctionsTest {
  private record Sample(String name, Type result, UnaryOperator<Object> body)
      implements ScalarFunction {
    @Override
    public List<Type> parameters() {
      return List.of(Type.DOUBLE);
    }

    @Override
    public Object apply(List<Object> arguments) {
      return body.apply(arguments.get(0));
    }
  }

  @Test
  void castsTheArgumentAndSkipsNull() {
    assertThat(call(Type.VARCHAR, Object::toString, 2L)).isEqualTo("2.0");
    assertThat(call(Type.VARCHAR, Object::toString, null)).isNull();
  }

  @Test
  void bringsANumberToTheDeclaredType() {
    assertThat(call(Type.BIGINT, x -> 3, 2L)).isEqualTo(3L);
    assertThat(call(Type.decimal(5, 2), x -> new BigDecimal("1.005"), 2L))
        .isEqualTo(new BigDecimal("1.01"));
  }

  @Test
  void refusesAResultOfAnotherType() {
    assertThatThrownBy(() -> call(Type.TINYINT, x -> 300L, 2L))
        .hasMessage("The function 'Mine' returned the Long 300, which is no TINYINT");
    assertThatThrownBy(() -> call(Type.DATE, x -> "today", 2L)).hasMessageContaining("no DATE");
  }

  @Test
  void showsTheCallThatThrew() {
    assertThatThrownBy(() -> call(Type.BIGINT, x -> Long.parseLong(x.toString()), 2L))
        .hasMessageStartingWith("mine(2.0) failed: java.lang.NumberFormatException");
  }

  @Test
  void refusesANameThatIsTaken() {
    assertThatThrownBy(() -> new ScalarFunctions(List.of(new Sample("ABS", Type.DOUBLE, x -> x))))
        .hasMessage("Two functions are named 'abs'");
  }

  private static Object call(Type result, UnaryOperator<Object> body, Long argument) {
    ScalarFunctions functions = new ScalarFunctions(List.of(new Sample("Mine", result, body)));
    Expr call = functions.bind("mine", List.of(new Expr.Literal(argument, Type.INTEGER)));
    return new ExpressionCompiler(functions).fold(call).value();
  }
}
