package io.cuboid.engine.window;

import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.vector.Vector;
import java.util.function.Function;

/** Computes one call over a window. Outside this package it is only something to list. */
public abstract class WindowFunction {
  /**
   * What a call has to work with in one chunk.
   *
   * @param frames must be asked for every page, in order, or for none
   * @param context is open as long as the chunk
   */
  record Input(
      Spool chunk,
      Function<WindowPage, WindowFrames> frames,
      boolean ignoresNulls,
      OperatorContext context) {}

  /** Gives the call's value for the rows of a chunk's pages, which come in order. */
  interface Pass {
    Vector compute(WindowPage page);
  }

  WindowFunction() {}

  /** Adds the columns that the call needs, and returns how to start on a chunk that has them. */
  abstract Function<Input, Pass> prepare(ProjectionBuilder columns);
}
