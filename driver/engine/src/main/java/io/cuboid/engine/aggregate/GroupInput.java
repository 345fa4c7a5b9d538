package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.AccumulatorInput;
import java.util.Map;

/** What rows that start with the keys are to a {@link GroupTable}: input rows or partial states. */
sealed interface GroupInput {
  GroupInput STATES = new States();

  /** The mappings, by state, pick from the columns after the keys. */
  record Rows(Map<Integer, AccumulatorInput> mappings) implements GroupInput {}

  /** Rows in the columns of the {@link GroupLayout}. */
  record States() implements GroupInput {}
}
