package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.scalar.UserFunctions;
import io.cuboid.engine.signature.FunctionDefinition;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.extension.AggregateFunction;
import io.cuboid.spi.extension.UserFunction;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An aggregate written in Java. Its state is its own bytes, or NULL for a group without rows. */
final class UserAccumulator<S> implements Accumulator {
  /** A guess at the bytes of heap that a state object takes beyond its serialized size. */
  private static final int OBJECT_BYTES = 64;

  private static final int HEAP_PER_SERIALIZED_BYTE = 4;

  private record UserFactory<S>(AggregateFunction<S> function) implements Factory {
    @Override
    public Accumulator create(List<Type> inputs, GroupCells cells) {
      return new UserAccumulator<>(function);
    }
  }

  private final AggregateFunction<S> function;
  private final ArrayList<@Nullable S> states = new ArrayList<>();

  /**
   * For each group, the rows plus bytes that it has been given, and its size in bytes when last
   * measured.
   */
  private long[] inputSizes = {};

  private int[] sizes = {};
  private long totalSize;

  private UserAccumulator(AggregateFunction<S> function) {
    this.function = function;
  }

  static <S> FunctionDefinition<Aggregator> define(AggregateFunction<S> function) {
    return new FunctionDefinition<>(
        List.of(function.name().toLowerCase(Locale.ROOT)),
        AggregateSignatures.casting(function.parameters(), function.result()),
        function.description(),
        call ->
            new Aggregator(
                    AggregateState.of(new UserFactory<>(function), call),
                    (states, cancellation) -> finish(function, states))
                .inOrderOf(call),
        // Nothing says otherwise.
        Set.of(FunctionMetadata.Property.ORDER_SENSITIVE));
  }

  @Override
  public void grow(int groups) {
    states.addAll(Collections.nCopies(groups - states.size(), null));
    inputSizes = Arrays.copyOf(inputSizes, groups);
    sizes = Arrays.copyOf(sizes, groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    for (int row = 0; row < rows.size(); row++) {
      List<Object> arguments = new ArrayList<>();
      for (Vector column : rows.columns()) {
        arguments.add(column.get(row));
      }
      S state = states.get(groups[row]);
      update(
          groups[row],
          1,
          guarded(
              function, () -> function.add(state != null ? state : function.start(), arguments)));
    }
  }

  @Override
  public void merge(int[] groups, Batch partials) {
    for (int row = 0; row < partials.size(); row++) {
      if (partials.column(0).get(row) instanceof byte[] bytes) {
        S state = states.get(groups[row]);
        S other = guarded(function, () -> function.deserialize(bytes));
        update(
            groups[row],
            1 + bytes.length,
            state == null ? other : guarded(function, () -> function.merge(state, other)));
      }
    }
  }

  @Override
  public Batch states(int from, int to) {
    VectorBuilder column = new VectorBuilder(Type.VARBINARY, to - from);
    for (S state : states.subList(from, to)) {
      column.append(state == null ? null : serialize(state));
    }
    return Batches.of(column.build());
  }

  @Override
  public long retainedBytes() {
    return (long) OBJECT_BYTES * states.size() + HEAP_PER_SERIALIZED_BYTE * totalSize;
  }

  /**
   * Measures a state's memory each time the group's input doubles, which costs little and
   * underestimates by at most half.
   */
  private void update(int group, long intake, S state) {
    states.set(group, state);
    long before = inputSizes[group];
    inputSizes[group] += intake;
    if (Long.highestOneBit(inputSizes[group]) > before) {
      int size = serialize(state).length;
      totalSize += size - sizes[group];
      sizes[group] = size;
    }
  }

  private byte[] serialize(S state) {
    return guarded(function, () -> function.serialize(state));
  }

  private static <S> FlatVector finish(AggregateFunction<S> function, Batch states) {
    VectorBuilder results = new VectorBuilder(function.result(), states.size());
    for (int row = 0; row < states.size(); row++) {
      Object bytes = states.column(0).get(row);
      S state =
          guarded(
              function,
              () -> bytes == null ? function.start() : function.deserialize((byte[]) bytes));
      Optional<Object> result =
          guarded(function, () -> Optional.ofNullable(function.finish(state)));
      results.append(UserFunctions.checkedResult(function, result.orElse(null)));
    }
    return results.build();
  }

  private static <T> T guarded(UserFunction function, Supplier<T> call) {
    try {
      return Objects.requireNonNull(call.get(), "it returned null in place of a state");
    } catch (RuntimeException | LinkageError failure) {
      throw SqlState.USER_FUNCTION_FAILED.error(
          "The function '" + function.name() + "' failed: " + failure, failure);
    }
  }
}
