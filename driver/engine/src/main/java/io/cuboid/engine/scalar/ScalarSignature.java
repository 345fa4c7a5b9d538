package io.cuboid.engine.scalar;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The parameters of one overload of a function, read from the text that the manual shows: {@code
 * "text VARCHAR, [length INTEGER]"}. Brackets mark a parameter that may be left out, and a final
 * {@code ...} repeats the last.
 */
record ScalarSignature(
    String text, List<ParameterKind> parameters, int required, boolean variadic) {
  static ScalarSignature parse(String text) {
    List<ParameterKind> parameters = new ArrayList<>();
    int required = 0;
    for (String part : text.split(", ", -1)) {
      if (!part.isEmpty() && !part.equals("...")) {
        String type = part.substring(part.indexOf(' ') + 1).replace("]", "");
        parameters.add(ParameterKind.valueOf(type));
        required += part.startsWith("[") ? 0 : 1;
      }
    }
    return new ScalarSignature(text, List.copyOf(parameters), required, text.endsWith("..."));
  }

  /** The total cost of the arguments' implicit casts, or {@link ParameterKind#UNSUITABLE}. */
  int distance(List<Expr> arguments) {
    if (arguments.size() < required || (arguments.size() > parameters.size() && !variadic)) {
      return ParameterKind.UNSUITABLE;
    }
    int sum = commonType(arguments).isPresent() ? 0 : ParameterKind.UNSUITABLE;
    for (int index = 0; index < arguments.size() && sum < ParameterKind.UNSUITABLE; index++) {
      sum += parameter(index).distance(arguments.get(index));
    }
    return Math.min(sum, ParameterKind.UNSUITABLE);
  }

  /** Suitable arguments, each cast as its parameter needs. */
  List<Expr> convert(List<Expr> arguments) {
    Type common = commonType(arguments).orElseThrow();
    List<Expr> converted = new ArrayList<>();
    for (Expr argument : arguments) {
      ParameterKind parameter = parameter(converted.size());
      converted.add(
          parameter == ParameterKind.T ? argument.as(common) : parameter.convert(argument));
    }
    return converted;
  }

  private ParameterKind parameter(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }

  /**
   * The common type of the arguments declared {@code T}. A text literal takes the type of the
   * others, if they have one.
   */
  private Optional<Type> commonType(List<Expr> arguments) {
    Optional<Type> common = Optional.of(Type.NULL);
    boolean literalText = false;
    for (int index = 0; index < arguments.size(); index++) {
      Expr argument = arguments.get(index);
      if (parameter(index) != ParameterKind.T) {
        continue;
      }
      if (argument instanceof Expr.Literal && argument.type().equals(Type.VARCHAR)) {
        literalText = true;
      } else {
        common = common.flatMap(type -> Coercion.commonType(type, argument.type()));
      }
    }
    return literalText && common.equals(Optional.of(Type.NULL))
        ? Optional.of(Type.VARCHAR)
        : common;
  }
}
