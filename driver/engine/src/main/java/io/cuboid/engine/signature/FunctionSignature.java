package io.cuboid.engine.signature;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The arguments that a function takes and the type that it gives.
 *
 * @param forms its argument lists for the manual and for errors, such as {@code (number)}
 */
public record FunctionSignature(List<String> forms, Rule rule) {
  /** Arguments, cast as the function needs them, and the type of its result. */
  public record Typed(Type type, List<Expr> arguments) {
    public Typed(Type type, Expr... arguments) {
      this(type, List.of(arguments));
    }
  }

  /** Types a call, or gives null when its arguments suit no form. */
  public interface Rule {
    @Nullable Typed apply(List<Expr> arguments);
  }

  /** The rule of a function of one argument. */
  public interface UnaryRule {
    @Nullable Typed apply(Expr argument);
  }

  public static FunctionSignature none(Type result) {
    return new FunctionSignature(
        List.of("()"), arguments -> arguments.isEmpty() ? new Typed(result) : null);
  }

  public static FunctionSignature unary(String parameter, UnaryRule rule) {
    return new FunctionSignature(
        List.of("(" + parameter + ")"),
        arguments -> arguments.size() == 1 ? rule.apply(arguments.get(0)) : null);
  }

  /** One value of any type, which is also the result's. */
  public static FunctionSignature sameType() {
    return unary("value", value -> new Typed(value.type(), value));
  }

  /** Whether an argument passes a test of its type, as a bare NULL always does. */
  public static boolean is(Expr argument, Predicate<Type> test) {
    return argument.type().equals(Type.NULL) || test.test(argument.type());
  }

  /** The value of an argument that must be a constant. */
  public static @Nullable Object constant(Expr argument, String role) {
    if (argument instanceof Expr.Literal literal) {
      return literal.value();
    }
    throw SqlState.TYPE_MISMATCH.error("The " + role + " must be a constant");
  }
}
