package io.cuboid.engine.scalar;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One scalar function: its names, its description, and its overloads with their kernels. */
final class ScalarDefinition {
  private final List<String> names;
  private final String description;
  private final List<Overload> forms = new ArrayList<>();
  private FunctionMetadata metadata;

  /** One overload. One without a kernel is bound as some other expression. */
  private record Overload(
      ScalarSignature signature,
      String result,
      Function<List<Expr>, Expr> binder,
      @Nullable Kernel kernel) {}

  ScalarDefinition(List<String> names, String description) {
    this.names = names;
    this.description = description;
    metadata = FunctionMetadata.of(names.get(0));
  }

  /** Adds an overload with a fixed result type. Of two that suit equally, the earlier is chosen. */
  ScalarDefinition form(String parameters, Type result, Kernel kernel) {
    return form(parameters, result.toString(), arguments -> result, kernel);
  }

  /**
   * Adds an overload whose result type, written {@code result} in the manual, depends on its
   * arguments.
   */
  ScalarDefinition form(
      String parameters, String result, Function<List<Expr>, Type> typing, Kernel kernel) {
    Function<List<Expr>, Expr> binder =
        arguments -> new Expr.Call(metadata, arguments, typing.apply(arguments));
    forms.add(new Overload(ScalarSignature.parse(parameters), result, binder, kernel));
    return this;
  }

  /**
   * Adds an overload whose arguments are all cast to their common type, which is also the result's.
   */
  ScalarDefinition uniform(String parameters, String result, Kernel kernel) {
    Function<List<Expr>, Expr> binder =
        arguments -> {
          Type common = commonType(arguments);
          List<Expr> operands = arguments.stream().map(argument -> argument.as(common)).toList();
          return new Expr.Call(metadata, operands, common);
        };
    forms.add(new Overload(ScalarSignature.parse(parameters), result, binder, kernel));
    return this;
  }

  static Type commonType(List<Expr> arguments) {
    return arguments.stream()
        .map(Expr::type)
        .reduce(Type.NULL, (a, b) -> Coercion.commonType(a, b).orElseThrow());
  }

  static Type firstType(List<Expr> arguments) {
    return arguments.get(0).type();
  }

  /** Adds an overload whose arguments are cast to exactly these types. */
  ScalarDefinition casting(List<Type> parameters, Type result, Kernel kernel) {
    Function<List<Expr>, Expr> binder =
        arguments -> {
          List<Expr> operands =
              IntStream.range(0, arguments.size())
                  .mapToObj(index -> arguments.get(index).as(parameters.get(index)))
                  .toList();
          return new Expr.Call(metadata, operands, result);
        };
    String text = parameters.stream().map(Type::toString).collect(Collectors.joining(", "));
    List<ParameterKind> kinds = parameters.stream().map(ParameterKind::castableTo).toList();
    forms.add(
        new Overload(
            new ScalarSignature(text, kinds, kinds.size(), false),
            result.toString(),
            binder,
            kernel));
    return this;
  }

  /** Adds an overload that is rewritten to another expression. */
  ScalarDefinition rewrite(String parameters, String result, Function<List<Expr>, Expr> rewriting) {
    forms.add(new Overload(ScalarSignature.parse(parameters), result, rewriting, null));
    return this;
  }

  /** Tells the planner what it may assume of the function. */
  ScalarDefinition with(Property... properties) {
    metadata = FunctionMetadata.of(names.get(0), properties);
    return this;
  }

  List<String> names() {
    return names;
  }

  ScalarFunctions.Description describe(String family) {
    List<String> signatures =
        forms.stream()
            .map(form -> names.get(0) + "(" + form.signature().text() + ") -> " + form.result())
            .toList();
    return new ScalarFunctions.Description(family, names, signatures, description);
  }

  Expr bind(String calledAs, List<Expr> arguments) {
    Overload form = nearest(forms, calledAs, arguments);
    return form.binder().apply(form.signature().convert(arguments));
  }

  Kernel kernel(Expr.Call call) {
    List<Overload> computed = forms.stream().filter(form -> form.kernel() != null).toList();
    return Objects.requireNonNull(nearest(computed, call.function(), call.operands()).kernel());
  }

  private Overload nearest(List<Overload> candidates, String calledAs, List<Expr> arguments) {
    Overload nearest = null;
    int least = ParameterKind.UNSUITABLE;
    for (Overload form : candidates) {
      int distance = form.signature().distance(arguments);
      if (distance < least) {
        nearest = form;
        least = distance;
      }
    }
    if (nearest == null) {
      List<String> given = arguments.stream().map(argument -> argument.type().toString()).toList();
      List<String> taken = forms.stream().map(form -> "(" + form.signature().text() + ")").toList();
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'%s' does not take (%s); it takes %s"
              .formatted(calledAs, String.join(", ", given), String.join(" or ", taken)));
    }
    return nearest;
  }
}
