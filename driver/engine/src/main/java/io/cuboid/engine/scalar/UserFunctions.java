package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.NONDETERMINISTIC;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.number.ExactNumbers;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.extension.ScalarFunction;
import io.cuboid.spi.extension.UserFunction;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Finds the functions that users write in Java, and reports their failures as theirs and not as
 * internal errors.
 */
public final class UserFunctions {
  private UserFunctions() {}

  /** The providers that Cuboid's own class loader sees. */
  public static <F extends UserFunction> List<F> load(Class<F> service) {
    try {
      return ServiceLoader.load(service, service.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();
    } catch (ServiceConfigurationError broken) {
      throw SqlState.USER_FUNCTION_FAILED.error(
          "Cannot load a function: " + broken.getMessage(), broken);
    }
  }

  static FunctionFamily family(List<ScalarFunction> functions) {
    FunctionFamily family = new FunctionFamily("Added in Java");
    for (ScalarFunction function : functions) {
      ScalarDefinition definition =
          family.define(function.name().toLowerCase(Locale.ROOT), function.description());
      if (!function.deterministic()) {
        definition.with(NONDETERMINISTIC);
      }
      definition.casting(
          function.parameters(), function.result(), Kernel.ofValue(in -> apply(function, in)));
    }
    return family;
  }

  private static @Nullable Object apply(ScalarFunction function, KernelArguments in) {
    List<Object> arguments = new ArrayList<>(in.count());
    for (int index = 0; index < in.count(); index++) {
      arguments.add(in.operand(index).value(in.row()));
    }
    Object result;
    try {
      result = function.apply(arguments);
    } catch (RuntimeException | LinkageError failure) {
      CuboidException error = in.error(SqlState.USER_FUNCTION_FAILED, "failed: " + failure);
      error.addSuppressed(failure);
      throw error;
    }
    return checkedResult(function, result);
  }

  /** What a function returned, as {@link Values} describes it, if it suits the declared type. */
  public static @Nullable Object checkedResult(UserFunction function, @Nullable Object result) {
    if (result == null) {
      return null;
    }
    Type type = function.result();
    Object checked = type.isNumeric() ? number(result, type) : result;
    boolean suits =
        switch (type.kind()) {
          case NULL -> false;
          case BOOLEAN -> result instanceof Boolean;
          case VARCHAR -> result instanceof String;
          case DATE -> result instanceof LocalDate;
          case TIME -> result instanceof LocalTime;
          case TIMESTAMP -> result instanceof LocalDateTime;
          case VARBINARY -> result instanceof byte[];
          default -> checked != null;
        };
    if (!suits) {
      throw SqlState.USER_FUNCTION_FAILED.error(
          "The function '%s' returned the %s %s, which is no %s"
              .formatted(function.name(), result.getClass().getSimpleName(), result, type));
    }
    return checked;
  }

  private static @Nullable Object number(Object result, Type type) {
    if (type.isFloating() && result instanceof Number number) {
      return type.equals(Type.REAL) ? (double) number.floatValue() : number.doubleValue();
    }
    if (type.isInteger() && (result instanceof Long || result instanceof Integer)) {
      long whole = ((Number) result).longValue();
      return ExactNumbers.fits(whole, type) ? whole : null;
    }
    if (type.kind() == Type.Kind.DECIMAL && result instanceof BigDecimal decimal) {
      BigDecimal scaled = decimal.setScale(type.scale(), RoundingMode.HALF_UP);
      return scaled.precision() <= type.precision() ? scaled : null;
    }
    return null;
  }
}
