package io.cuboid.engine.signature;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One function of a table.
 *
 * @param names its name, then its aliases
 * @param implementation makes what computes a bound call
 * @param properties what the planner may assume of it
 */
public record FunctionDefinition<T>(
    List<String> names,
    FunctionSignature signature,
    String description,
    Function<AggregateCall, T> implementation,
    Set<Property> properties) {

  /** Declares a function whose name and aliases are separated by spaces. */
  public FunctionDefinition(
      String names,
      FunctionSignature signature,
      String description,
      Function<AggregateCall, T> implementation) {
    this(List.of(names.split(" ", -1)), signature, description, implementation, Set.of());
  }

  public FunctionDefinition<T> with(Property... declared) {
    return with(Set.of(declared));
  }

  public FunctionDefinition<T> with(Set<Property> declared) {
    return new FunctionDefinition<>(names, signature, description, implementation, declared);
  }

  /** Declares a function that plans may call and SQL may not. */
  public static <T> FunctionDefinition<T> internal(
      String name, FunctionSignature signature, Function<AggregateCall, T> implementation) {
    return new FunctionDefinition<>(name, signature, "", implementation);
  }

  boolean isInternal() {
    return description.isEmpty() && names.get(0).startsWith("$");
  }

  /** Each way to call it: {@code sum(number)}. */
  public List<String> forms() {
    return signature.forms().stream().map(form -> names.get(0) + form).toList();
  }

  AggregateCall bind(String name, List<Expr> arguments) {
    FunctionSignature.Typed typed = signature.rule().apply(arguments);
    if (typed == null) {
      String given =
          arguments.stream().map(a -> a.type().toString()).collect(Collectors.joining(", "));
      throw SqlState.UNKNOWN_FUNCTION.error(
          "There is no function "
              + name
              + "("
              + given
              + "); write "
              + String.join(" or ", forms()));
    }
    return new AggregateCall(
        new FunctionMetadata(names.get(0), properties), typed.arguments(), typed.type());
  }
}
