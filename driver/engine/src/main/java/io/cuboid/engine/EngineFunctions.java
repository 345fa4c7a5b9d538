package io.cuboid.engine;

import io.cuboid.engine.accumulator.AggregateFunctions;
import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.scalar.ScalarFunctions;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.engine.window.WindowFunction;
import io.cuboid.engine.window.WindowFunctions;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import java.util.List;
import java.util.Set;

/**
 * The engine's scalar, aggregate and window functions, as the one registry that the planner sees.
 */
record EngineFunctions(
    ScalarFunctions scalars,
    FunctionDefinitions<Aggregator> aggregates,
    FunctionDefinitions<WindowFunction> windows)
    implements FunctionRegistry {

  static EngineFunctions load() {
    ScalarFunctions scalars = new ScalarFunctions();
    FunctionDefinitions<WindowFunction> windows = WindowFunctions.load();
    FunctionDefinitions<Aggregator> aggregates =
        AggregateFunctions.loadWithUsers(
            name -> scalars.has(name) || windows.names().contains(name), scalars.addedNames());
    return new EngineFunctions(scalars, aggregates, windows);
  }

  @Override
  public Set<String> scalarNames() {
    return scalars.names();
  }

  @Override
  public boolean isScalar(String name) {
    return scalars.has(name);
  }

  @Override
  public Set<String> sessionNames() {
    return scalars.sessionNames();
  }

  @Override
  public Set<String> aggregateNames() {
    return aggregates.names();
  }

  @Override
  public Set<String> windowNames() {
    return windows.names();
  }

  @Override
  public Expr bindScalar(String name, List<Expr> arguments) {
    return scalars.bind(name, arguments);
  }

  @Override
  public AggregateCall bindAggregate(String name, List<Expr> arguments) {
    return (windowNames().contains(name) ? windows : aggregates).bind(name, arguments);
  }
}
