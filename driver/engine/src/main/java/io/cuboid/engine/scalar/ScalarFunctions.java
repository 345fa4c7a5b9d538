package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.NONDETERMINISTIC;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.extension.ScalarFunction;
import io.cuboid.spi.function.SessionFunction;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every scalar function, by its name and its aliases in lower case. Safe for any thread. */
public final class ScalarFunctions {
  /**
   * The one function that has no kernel, because it must leave some of its arguments unevaluated.
   */
  public static final String COALESCE = "coalesce";

  private final FunctionFamily ofUsers;

  /** Those of users and of the session. */
  private final Map<String, ScalarDefinition> byName = new HashMap<>();

  private final Set<String> sessionNames = new HashSet<>();

  /**
   * A function as the manual and the driver's metadata list it.
   *
   * @param names its name, then its aliases
   * @param forms such as {@code upper(text VARCHAR) -> VARCHAR}
   */
  public record Description(String family, List<String> names, List<String> forms, String text) {}

  /** The built-in functions, and those of users that {@link ServiceLoader} finds. */
  public ScalarFunctions() {
    this(UserFunctions.load(ScalarFunction.class));
  }

  ScalarFunctions(List<ScalarFunction> added) {
    ofUsers = UserFunctions.family(added);
    ofUsers.addTo(byName, name -> BuiltInFunctions.find(name) != null);
  }

  private ScalarFunctions(ScalarFunctions base, List<SessionFunction> added) {
    ofUsers = base.ofUsers;
    byName.putAll(base.byName);
    for (SessionFunction function : added) {
      if (!has(function.name())) {
        byName.put(function.name(), definition(function));
        sessionNames.add(function.name());
      }
    }
  }

  /**
   * These functions and a session's, which no listing shows. A name that is taken keeps its
   * meaning.
   */
  public ScalarFunctions with(List<SessionFunction> added) {
    return new ScalarFunctions(this, added);
  }

  private static ScalarDefinition definition(SessionFunction function) {
    Kernel kernel =
        Kernel.ofValue(
            in -> {
              List<@Nullable Object> values = new ArrayList<>();
              List<Type> types = new ArrayList<>();
              for (int index = 0; index < in.count(); index++) {
                values.add(in.isNull(index) ? null : in.operand(index).value(in.row()));
                types.add(in.operand(index).type());
              }
              return function.body().apply(new SessionFunction.Arguments(values, types));
            });
    ScalarDefinition definition = new ScalarDefinition(List.of(function.name()), "");
    if (function.kind() == SessionFunction.Kind.ACTS) {
      definition.with(NONDETERMINISTIC);
    }
    return definition.form(
        function.parameters(),
        function.result(),
        function.kind() == SessionFunction.Kind.SEES_NULLS ? kernel.seeingNulls() : kernel);
  }

  public Set<String> sessionNames() {
    return Collections.unmodifiableSet(sessionNames);
  }

  /** Those that are not built in. */
  public Set<String> addedNames() {
    return Collections.unmodifiableSet(byName.keySet());
  }

  public boolean has(String name) {
    return lookUp(name) != null;
  }

  public Set<String> names() {
    Set<String> names = new HashSet<>(byName.keySet());
    for (FunctionFamily family : BuiltInFunctions.families()) {
      family.definitions().forEach(definition -> names.addAll(definition.names()));
    }
    return names;
  }

  /** The typed expression for a call, with its arguments cast as needed. */
  public Expr bind(String name, List<Expr> arguments) {
    return find(name).bind(name, arguments);
  }

  /** The kernel of a call that {@link #bind} made. */
  public Kernel kernel(Expr.Call call) {
    return find(call.function()).kernel(call);
  }

  /** Every function, family by family. */
  public List<Description> descriptions() {
    return Stream.concat(BuiltInFunctions.families().stream(), Stream.of(ofUsers))
        .flatMap(family -> family.definitions().stream().map(each -> each.describe(family.title())))
        .toList();
  }

  private @Nullable ScalarDefinition lookUp(String name) {
    ScalarDefinition added = byName.get(name);
    return added != null ? added : BuiltInFunctions.find(name);
  }

  private ScalarDefinition find(String name) {
    ScalarDefinition definition = lookUp(name);
    if (definition == null) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "Unknown function '" + name + "'" + Names.suggestion(name, new TreeSet<>(names())));
    }
    return definition;
  }
}
