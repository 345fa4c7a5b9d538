package io.cuboid.engine.accumulator;

import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.signature.FunctionSignature;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import io.cuboid.spi.vector.WideVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;

/** The median and other quantiles of a group's values. A negative fraction counts from the top. */
public final class Quantile implements Aggregator.Finisher {
  /** A group's values in ascending order, each of which can be appended to a result by its rank. */
  public interface SortedValues {
    void append(int rank, VectorBuilder into);
  }

  private static final BigDecimal HALF = new BigDecimal("0.5");

  private final Type type;
  private final BigDecimal fraction;
  private final double approximateFraction;
  private final boolean descending;
  private final boolean interpolates;

  private Quantile(Type type, BigDecimal signedFraction, boolean interpolates) {
    this.type = type;
    fraction = signedFraction.abs();
    approximateFraction = fraction.doubleValue();
    descending = signedFraction.signum() < 0;
    this.interpolates = interpolates;
  }

  static Aggregator median(AggregateCall call) {
    return of(call, HALF, call.type().isNumeric() || AggregateSignatures.isTemporal(call.type()));
  }

  static Aggregator continuous(AggregateCall call) {
    return of(call, fraction(call), true);
  }

  static Aggregator discrete(AggregateCall call) {
    return of(call, fraction(call), false);
  }

  private static BigDecimal fraction(AggregateCall call) {
    return new BigDecimal(
        String.valueOf(FunctionSignature.constant(call.arguments().get(1), "fraction")));
  }

  private static Aggregator of(AggregateCall call, BigDecimal fraction, boolean interpolates) {
    List<Expr> value = call.arguments().subList(0, 1);
    CollectingAccumulator.Factory factory =
        isOneWord(call.type())
            ? CollectingAccumulator.FOR_READING
            : CollectingAccumulator.FOR_SORTING;
    return new Aggregator(
        AggregateState.of(factory, value, value, call),
        new Quantile(call.type(), fraction, interpolates));
  }

  private static boolean isOneWord(Type type) {
    return type.layout() == Layout.LONG || type.layout() == Layout.DOUBLE;
  }

  @Override
  public FlatVector finish(Batch states, Cancellation cancellation) {
    VectorBuilder results = new VectorBuilder(type, states.size());
    if (isOneWord(type)) {
      BytesVector blobs = (BytesVector) states.column(0).flatten();
      for (int group = 0; group < states.size(); group++) {
        long[] words = words(blobs, group);
        WordSelection selection = new WordSelection(words, cancellation);
        append(words.length, (rank, into) -> appendWord(selection.select(rank), into), results);
      }
      return results.build();
    }
    CollectedRows collected = CollectedRows.read(states, List.of(type));
    Vector values = collected.rows().column(0);
    int[] order = collected.sortEachGroup(List.of(new SortColumn(0, false, false)), cancellation);
    for (int group = 0; group < states.size(); group++) {
      int start = collected.starts()[group];
      int count = collected.starts()[group + 1] - start;
      append(count, (rank, into) -> into.appendRow(values, order[start + rank]), results);
    }
    return results.build();
  }

  /** The quantile of one group, through an external sort. */
  FlatVector finish(SpilledGroup group) {
    if (group.size() > Integer.MAX_VALUE) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A quantile is limited to 2,147,483,647 values for each group, not " + group.size());
    }
    SpilledGroup sorted = group.sorted(List.of(new SortColumn(0, false, false)));
    VectorBuilder result = new VectorBuilder(type, 1);
    append((int) group.size(), new SortedStream(sorted.readers().get(), group.context()), result);
    return result.build();
  }

  /** Sorted rows that are read once. A rank may be at most one below any that was asked for. */
  private static final class SortedStream implements SortedValues {
    private final OperatorOutput.Reader rows;
    private final OperatorContext context;
    private Batch batch = new Batch(List.of(), 0);
    private Batch rowBefore = batch;
    private long first;

    SortedStream(OperatorOutput.Reader rows, OperatorContext context) {
      this.rows = rows;
      this.context = context;
    }

    @Override
    public void append(int rank, VectorBuilder into) {
      while (rank >= first + batch.size()) {
        context.check();
        rowBefore = batch.slice(Math.max(0, batch.size() - 1), batch.size());
        first += batch.size();
        batch = Objects.requireNonNull(rows.next());
      }
      if (rank < first) {
        into.appendRow(rowBefore.column(0), 0);
      } else {
        into.appendRow(batch.column(0), (int) (rank - first));
      }
    }
  }

  /** Appends the quantile of {@code count} values. */
  public void append(int count, SortedValues values, VectorBuilder results) {
    if (count == 0) {
      results.appendNull();
      return;
    }
    double position = interpolates ? (count - 1) * approximateFraction : discreteRank(count);
    int below = (int) position;
    if (position == below) {
      values.append(descending ? count - 1 - below : below, results);
      return;
    }
    VectorBuilder pair = new VectorBuilder(type, 2);
    values.append(descending ? count - 1 - below : below, pair);
    values.append(descending ? count - 2 - below : below + 1, pair);
    interpolate(pair.build(), position - below, results);
  }

  private int discreteRank(int count) {
    BigDecimal covered = fraction.multiply(BigDecimal.valueOf(count));
    return Math.max(1, covered.setScale(0, RoundingMode.CEILING).intValue()) - 1;
  }

  /** A decimal is cut to its scale and a time is rounded, as DuckDB does. */
  private void interpolate(FlatVector pair, double weight, VectorBuilder results) {
    if (pair instanceof DoubleVector doubles) {
      double from = doubles.values()[0];
      double to = doubles.values()[1];
      double between = from == to ? from : from * (1 - weight) + to * weight;
      results.appendDouble(type.equals(Type.REAL) ? (float) between : between);
      return;
    }
    BigDecimal from = unscaled(pair, 0);
    BigDecimal step = unscaled(pair, 1).subtract(from).multiply(BigDecimal.valueOf(weight));
    // The weight is a double, so 0.3 may be slightly less. Rounding first keeps that from
    // truncating to a whole unit less.
    BigDecimal between = from.add(step.setScale(6, RoundingMode.HALF_UP));
    BigDecimal whole =
        between.setScale(0, type.isNumeric() ? RoundingMode.DOWN : RoundingMode.HALF_UP);
    if (pair instanceof WideVector) {
      results.appendWide(whole.toBigInteger());
    } else {
      results.appendLong(whole.longValue());
    }
  }

  private static BigDecimal unscaled(FlatVector values, int row) {
    return values instanceof WideVector wide
        ? new BigDecimal(wide.unscaled(row))
        : BigDecimal.valueOf(((LongVector) values).values()[row]);
  }

  /** A group's values as longs that sort in the same order. */
  private long[] words(BytesVector blobs, int group) {
    long[] words = new long[blobs.length(group) / CollectingAccumulator.WORD_BYTES];
    boolean floating = type.isFloating();
    for (int i = 0; i < words.length; i++) {
      long word =
          CollectedRows.longAt(
              blobs.data(), blobs.offsets()[group] + i * CollectingAccumulator.WORD_BYTES + 1);
      words[i] = floating ? flipIfNegative(word) : word;
    }
    return words;
  }

  private void appendWord(long word, VectorBuilder into) {
    if (type.isFloating()) {
      into.appendDouble(Double.longBitsToDouble(flipIfNegative(word)));
    } else {
      into.appendLong(word);
    }
  }

  private static long flipIfNegative(long doubleBits) {
    return doubleBits ^ (doubleBits >> 63 >>> 1);
  }
}
