package io.cuboid.engine.signature;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A registry of aggregate or window functions, by name and alias. */
public final class FunctionDefinitions<T> {
  private final List<FunctionDefinition<T>> all;
  private final Set<String> names = new TreeSet<>();
  private final Map<String, FunctionDefinition<T>> byName = new TreeMap<>();

  public FunctionDefinitions(List<FunctionDefinition<T>> all) {
    this.all = all.stream().filter(definition -> !definition.isInternal()).toList();
    this.all.forEach(definition -> names.addAll(definition.names()));
    for (FunctionDefinition<T> definition : all) {
      for (String name : definition.names()) {
        if (byName.put(name, definition) != null) {
          throw SqlState.ALREADY_EXISTS.error("Two functions are named '" + name + "'");
        }
      }
    }
  }

  /** Those that SQL can call. */
  public List<FunctionDefinition<T>> all() {
    return all;
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(names);
  }

  public AggregateCall bind(String name, List<Expr> arguments) {
    return find(name).bind(name, arguments);
  }

  /** A fresh implementation of a bound call. */
  public T implement(AggregateCall call) {
    return find(call.function()).implementation().apply(call);
  }

  private FunctionDefinition<T> find(String name) {
    FunctionDefinition<T> definition = byName.get(name);
    if (definition == null) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "Unknown function '" + name + "'" + Names.suggestion(name, names()));
    }
    return definition;
  }
}
