package io.cuboid.engine.scalar;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuboid's own scalar functions. Families are defined in turn, and only as far as a look-up needs,
 * because linking their hundreds of kernels would slow a JVM's first query.
 */
final class BuiltInFunctions {
  private static final Iterator<Supplier<FunctionFamily>> REMAINING =
      List.<Supplier<FunctionFamily>>of(
              OperatorFunctions::family,
              ConditionalFunctions::family,
              ConversionFunctions::family,
              MathFunctions::family,
              TextFunctions::family,
              PatternFunctions::family,
              EncodingFunctions::family,
              DatePartFunctions::family,
              DateArithmeticFunctions::family,
              DateTextFunctions::family)
          .iterator();

  private static final List<FunctionFamily> FAMILIES = new ArrayList<>();
  private static final Map<String, ScalarDefinition> BY_NAME = new ConcurrentHashMap<>();

  private BuiltInFunctions() {}

  static @Nullable ScalarDefinition find(String name) {
    ScalarDefinition known = BY_NAME.get(name);
    if (known != null) {
      return known;
    }
    defineUntil(name);
    return BY_NAME.get(name);
  }

  /** All of them. */
  static synchronized List<FunctionFamily> families() {
    defineUntil("");
    return List.copyOf(FAMILIES);
  }

  private static synchronized void defineUntil(String name) {
    while (!BY_NAME.containsKey(name) && REMAINING.hasNext()) {
      FunctionFamily family = REMAINING.next().get();
      family.addTo(BY_NAME, unused -> false);
      FAMILIES.add(family);
    }
  }
}
