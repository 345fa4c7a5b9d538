package io.cuboid.engine.pipeline;

/** One node of a plan, ready to run once. */
public interface Operator {
  /**
   * Opens the node's rows. A blocking operator does most of its work here. Whatever it holds
   * belongs to the context, which is closed however the query ends.
   */
  OperatorOutput open(OperatorContext context);
}
