package io.cuboid.planner.binding;

import io.cuboid.spi.expr.Expr;
import java.util.List;

/**
 * An expression that may wait for an execution: its {@code ?} arguments and its clock. Its columns
 * are the inputs of the {@link Form} that holds it.
 */
public sealed interface Term {
  /** One that is the same in every execution. */
  record Known(Expr expression) implements Term {}

  record Parameter(int index) implements Term {}

  /** A call that is bound anew in each execution. */
  record Pending(String function, List<Term> operands) implements Term {}
}
