package io.cuboid.engine.accumulator;

import io.cuboid.engine.scalar.UserFunctions;
import io.cuboid.engine.signature.Definition;
import io.cuboid.engine.signature.Definitions;
import io.cuboid.engine.signature.Signature;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.extension.AggregateFunction;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The table of aggregate functions. Each also works over a window. */
public final class AggregateFunctions {
  private static final Signature ONE_NUMBER = Signatures.doubles("number");
  private static final Signature TWO_NUMBERS = Signatures.doubles("y", "x");

  private static final List<Definition<Aggregator>> BUILT_IN =
      List.of(
          new Definition<>(
              "count",
              Signatures.COUNT,
              "The number of rows, or of values that are not NULL.",
              Count::of),
          new Definition<>(
              "count_if countif",
              Signatures.condition(Type.BIGINT),
              "The number of true values.",
              ExactSum::sum),
          new Definition<>(
              "sum",
              Signatures.SUM,
              "The sum, which is exact for integers and decimals.",
              call -> isFloating(call) ? DoubleSum.sum(call) : ExactSum.sum(call)),
          new Definition<>(
              "avg mean",
              Signatures.AVERAGE,
              "The sum divided by the count, as a DOUBLE.",
              call -> isFloating(call) ? DoubleSum.average(call) : ExactSum.average(call)),
          new Definition<>("min", Signature.sameType(), "The least value.", Extreme::least),
          new Definition<>("max", Signature.sameType(), "The greatest value.", Extreme::greatest),
          new Definition<>(
              "arg_min min_by argmin",
              Signatures.VALUE_BY_KEY,
              "The value in the row with the least key.",
              Extreme::least),
          new Definition<>(
              "arg_max max_by argmax",
              Signatures.VALUE_BY_KEY,
              "The value in the row with the greatest key.",
              Extreme::greatest),
          new Definition<>(
              "any_value", Signature.sameType(), "The first value that is not NULL.", Pick::any),
          new Definition<>(
              "first arbitrary",
              Signature.sameType(),
              "The first row's value, NULL or not.",
              Pick::first),
          new Definition<>(
              "last", Signature.sameType(), "The last row's value, NULL or not.", Pick::last),
          new Definition<>(
              "single_value",
              Signature.sameType(),
              "The only row's value; a second row is an error.",
              Pick::only),
          new Definition<>(
              "bool_and every",
              Signatures.condition(Type.BOOLEAN),
              "Whether every value is true.",
              LongFold.Operation.MIN::of),
          new Definition<>(
              "bool_or",
              Signatures.condition(Type.BOOLEAN),
              "Whether any value is true.",
              LongFold.Operation.MAX::of),
          new Definition<>(
              "bit_and",
              Signatures.INTEGER_TO_SAME,
              "The bits set in every value.",
              LongFold.Operation.AND::of),
          new Definition<>(
              "bit_or",
              Signatures.INTEGER_TO_SAME,
              "The bits set in any value.",
              LongFold.Operation.OR::of),
          new Definition<>(
              "bit_xor",
              Signatures.INTEGER_TO_SAME,
              "The bits set in an odd number of values.",
              LongFold.Operation.XOR::of),
          new Definition<>(
              "var_samp variance",
              ONE_NUMBER,
              "The sample variance.",
              Moments.giving(Moments.Of::sampleCovariance)),
          new Definition<>(
              "var_pop",
              ONE_NUMBER,
              "The population variance.",
              Moments.giving(Moments.Of::covariance)),
          new Definition<>(
              "stddev_samp stddev",
              ONE_NUMBER,
              "The sample standard deviation.",
              Moments.giving(Moments.Of::sampleDeviation)),
          new Definition<>(
              "stddev_pop",
              ONE_NUMBER,
              "The population standard deviation.",
              Moments.giving(Moments.Of::deviation)),
          new Definition<>(
              "covar_samp",
              TWO_NUMBERS,
              "The sample covariance.",
              Moments.giving(Moments.Of::sampleCovariance)),
          new Definition<>(
              "covar_pop",
              TWO_NUMBERS,
              "The population covariance.",
              Moments.giving(Moments.Of::covariance)),
          new Definition<>(
              "corr",
              TWO_NUMBERS,
              "Pearson's correlation coefficient.",
              Moments.giving(Moments.Of::correlation)),
          new Definition<>(
              "regr_slope",
              TWO_NUMBERS,
              "The slope of the least-squares line.",
              Moments.giving(Moments.Of::slope)),
          new Definition<>(
              "regr_intercept",
              TWO_NUMBERS,
              "Where the least-squares line crosses x = 0.",
              Moments.giving(Moments.Of::intercept)),
          new Definition<>(
              "regr_r2",
              TWO_NUMBERS,
              "The share of y's variance that the line explains.",
              Moments.giving(Moments.Of::determination)),
          new Definition<>(
              "median",
              Signatures.MEDIAN,
              "The middle value, or halfway between the middle two.",
              Quantile::median),
          new Definition<>(
              "quantile_cont",
              Signatures.CONTINUOUS_QUANTILE,
              "The value at a fraction of the way up, interpolated.",
              Quantile::continuous),
          new Definition<>(
              "quantile_disc quantile",
              Signatures.DISCRETE_QUANTILE,
              "The least value that a fraction of the values do not exceed.",
              Quantile::discrete),
          new Definition<>(
              "mode", Signature.sameType(), "The most frequent value.", Holistic::mode),
          new Definition<>(
              "string_agg group_concat listagg",
              Signatures.CONCATENATION,
              "The texts, joined by the separator or a comma.",
              Holistic::concatenation),
          Definition.internal(
              FunctionRegistry.BITMAP, Signatures.bitmap(Type.VARBINARY), BitmapUnion::bitmap),
          Definition.internal(
              FunctionRegistry.BITMAP_COUNT, Signatures.bitmap(Type.BIGINT), BitmapUnion::count),
          Definition.internal(
              FunctionRegistry.UNION_COUNTS, Signatures.BITMAP_AND_MASK, UnionCounts::of));

  private AggregateFunctions() {}

  /** The built-in aggregates. */
  public static Definitions<Aggregator> load() {
    return new Definitions<>(BUILT_IN);
  }

  /**
   * The built-in aggregates and those written in Java, which may take none of {@code otherNames}.
   */
  public static Definitions<Aggregator> loadWithUsers(Predicate<String> otherNames) {
    List<Definition<Aggregator>> all = new ArrayList<>(BUILT_IN);
    for (AggregateFunction<?> function : UserFunctions.load(AggregateFunction.class)) {
      all.add(UserAccumulator.define(function));
    }
    Definitions<Aggregator> table = new Definitions<>(all);
    for (String name : table.names()) {
      if (otherNames.test(name)) {
        throw SqlState.ALREADY_EXISTS.error("Two functions are named '" + name + "'");
      }
    }
    return table;
  }

  private static boolean isFloating(AggregateCall call) {
    return call.arguments().get(0).type().isFloating();
  }
}
