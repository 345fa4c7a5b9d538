package io.cuboid.engine.pipeline;

import io.cuboid.engine.memory.Spool;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an operator that several others read. The first reader to open computes them into a
 * spool, and the last to close frees that.
 */
public final class SharedResult {
  private final Operator input;
  private final List<Type> types;
  private final OperatorContext owner;
  private int readers;
  private @Nullable Spool rows;
  private @Nullable CuboidException failure;

  /**
   * Takes a context of its own, which must be older than those of the readers: it is then closed
   * after them, and one reader's early stop does not cancel it.
   */
  public SharedResult(Operator input, List<Type> types, OperatorContext owner) {
    this.input = input;
    this.types = types;
    this.owner = owner;
  }

  /** One more reader. All must be made before the first is opened. */
  public synchronized Operator newReader() {
    readers++;
    return context -> {
      context.onClose(this::release);
      return BatchReaders.output(rows(context), context);
    };
  }

  private synchronized Spool rows(OperatorContext reader) {
    if (failure != null) {
      throw failure;
    }
    if (rows == null) {
      try {
        // The time and the spilled bytes count as this reader's.
        rows = BatchReaders.spoolInOrder(input, types, owner.child(reader.metrics()));
      } catch (RuntimeException | Error thrown) {
        failure = WorkerFailures.describe(thrown);
        throw failure;
      }
    }
    return rows;
  }

  private synchronized void release() {
    if (--readers == 0) {
      owner.close();
    }
  }
}
