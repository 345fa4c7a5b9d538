package io.cuboid.engine.accumulator;

import static io.cuboid.spi.expr.FunctionMetadata.Property.ADDITIVE;
import static io.cuboid.spi.expr.FunctionMetadata.Property.COUNTS;
import static io.cuboid.spi.expr.FunctionMetadata.Property.IGNORES_DUPLICATES;
import static io.cuboid.spi.expr.FunctionMetadata.Property.NULL_WHEN_EMPTY;
import static io.cuboid.spi.expr.FunctionMetadata.Property.ORDER_SENSITIVE;
import static io.cuboid.spi.expr.FunctionMetadata.Property.SELF_MERGING;

import io.cuboid.engine.scalar.UserFunctions;
import io.cuboid.engine.signature.FunctionDefinition;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.engine.signature.FunctionSignature;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.extension.AggregateFunction;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The table of aggregate functions. Each also works over a window. */
public final class AggregateFunctions {
  private static final FunctionSignature ONE_NUMBER = AggregateSignatures.doubles("number");
  private static final FunctionSignature TWO_NUMBERS = AggregateSignatures.doubles("y", "x");

  private static final List<FunctionDefinition<Aggregator>> BUILT_IN =
      List.of(
          new FunctionDefinition<Aggregator>(
                  "count",
                  AggregateSignatures.COUNT,
                  "The number of rows, or of values that are not NULL.",
                  CountAccumulator::of)
              .with(FunctionMetadata.COUNT.properties()),
          new FunctionDefinition<Aggregator>(
                  "count_if countif",
                  AggregateSignatures.condition(Type.BIGINT),
                  "The number of true values.",
                  ExactSumAccumulator::sum)
              .with(ADDITIVE, COUNTS),
          new FunctionDefinition<Aggregator>(
                  "sum",
                  AggregateSignatures.SUM,
                  "The sum, which is exact for integers and decimals.",
                  call ->
                      isFloating(call)
                          ? DoubleSumAccumulator.sum(call)
                          : ExactSumAccumulator.sum(call))
              .with(ADDITIVE, NULL_WHEN_EMPTY),
          new FunctionDefinition<Aggregator>(
                  "avg mean",
                  AggregateSignatures.AVERAGE,
                  "The sum divided by the count, as a DOUBLE.",
                  call ->
                      isFloating(call)
                          ? DoubleSumAccumulator.average(call)
                          : ExactSumAccumulator.average(call))
              .with(NULL_WHEN_EMPTY),
          new FunctionDefinition<Aggregator>(
                  "min", FunctionSignature.sameType(), "The least value.", MinMaxAccumulator::least)
              .with(IGNORES_DUPLICATES, SELF_MERGING, NULL_WHEN_EMPTY),
          new FunctionDefinition<Aggregator>(
                  "max",
                  FunctionSignature.sameType(),
                  "The greatest value.",
                  MinMaxAccumulator::greatest)
              .with(IGNORES_DUPLICATES, SELF_MERGING, NULL_WHEN_EMPTY),
          new FunctionDefinition<Aggregator>(
                  "arg_min min_by argmin",
                  AggregateSignatures.VALUE_BY_KEY,
                  "The value in the row with the least key.",
                  MinMaxAccumulator::least)
              .with(ORDER_SENSITIVE),
          new FunctionDefinition<Aggregator>(
                  "arg_max max_by argmax",
                  AggregateSignatures.VALUE_BY_KEY,
                  "The value in the row with the greatest key.",
                  MinMaxAccumulator::greatest)
              .with(ORDER_SENSITIVE),
          new FunctionDefinition<Aggregator>(
                  "any_value",
                  FunctionSignature.sameType(),
                  "The first value that is not NULL.",
                  FirstLastAccumulator::any)
              .with(ORDER_SENSITIVE, NULL_WHEN_EMPTY),
          new FunctionDefinition<Aggregator>(
                  "first arbitrary",
                  FunctionSignature.sameType(),
                  "The first row's value, NULL or not.",
                  FirstLastAccumulator::first)
              .with(ORDER_SENSITIVE),
          new FunctionDefinition<Aggregator>(
                  "last",
                  FunctionSignature.sameType(),
                  "The last row's value, NULL or not.",
                  FirstLastAccumulator::last)
              .with(ORDER_SENSITIVE),
          new FunctionDefinition<Aggregator>(
                  "single_value",
                  FunctionSignature.sameType(),
                  "The only row's value; a second row is an error.",
                  FirstLastAccumulator::only)
              .with(NULL_WHEN_EMPTY),
          new FunctionDefinition<Aggregator>(
                  "bool_and every",
                  AggregateSignatures.condition(Type.BOOLEAN),
                  "Whether every value is true.",
                  LongFoldAccumulator.Operation.MIN::of)
              .with(SELF_MERGING),
          new FunctionDefinition<Aggregator>(
                  "bool_or",
                  AggregateSignatures.condition(Type.BOOLEAN),
                  "Whether any value is true.",
                  LongFoldAccumulator.Operation.MAX::of)
              .with(SELF_MERGING),
          new FunctionDefinition<>(
              "bit_and",
              AggregateSignatures.INTEGER_TO_SAME,
              "The bits set in every value.",
              LongFoldAccumulator.Operation.AND::of),
          new FunctionDefinition<>(
              "bit_or",
              AggregateSignatures.INTEGER_TO_SAME,
              "The bits set in any value.",
              LongFoldAccumulator.Operation.OR::of),
          new FunctionDefinition<>(
              "bit_xor",
              AggregateSignatures.INTEGER_TO_SAME,
              "The bits set in an odd number of values.",
              LongFoldAccumulator.Operation.XOR::of),
          new FunctionDefinition<>(
              "var_samp variance",
              ONE_NUMBER,
              "The sample variance.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::sampleCovariance)),
          new FunctionDefinition<>(
              "var_pop",
              ONE_NUMBER,
              "The population variance.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::covariance)),
          new FunctionDefinition<>(
              "stddev_samp stddev",
              ONE_NUMBER,
              "The sample standard deviation.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::sampleDeviation)),
          new FunctionDefinition<>(
              "stddev_pop",
              ONE_NUMBER,
              "The population standard deviation.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::deviation)),
          new FunctionDefinition<>(
              "covar_samp",
              TWO_NUMBERS,
              "The sample covariance.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::sampleCovariance)),
          new FunctionDefinition<>(
              "covar_pop",
              TWO_NUMBERS,
              "The population covariance.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::covariance)),
          new FunctionDefinition<>(
              "corr",
              TWO_NUMBERS,
              "Pearson's correlation coefficient.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::correlation)),
          new FunctionDefinition<>(
              "regr_slope",
              TWO_NUMBERS,
              "The slope of the least-squares line.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::slope)),
          new FunctionDefinition<>(
              "regr_intercept",
              TWO_NUMBERS,
              "Where the least-squares line crosses x = 0.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::intercept)),
          new FunctionDefinition<>(
              "regr_r2",
              TWO_NUMBERS,
              "The share of y's variance that the line explains.",
              MomentsAccumulator.giving(MomentsAccumulator.GroupMoments::determination)),
          new FunctionDefinition<>(
              "median",
              AggregateSignatures.MEDIAN,
              "The middle value, or halfway between the middle two.",
              Quantile::median),
          new FunctionDefinition<>(
              "quantile_cont",
              AggregateSignatures.CONTINUOUS_QUANTILE,
              "The value at a fraction of the way up, interpolated.",
              Quantile::continuous),
          new FunctionDefinition<>(
              "quantile_disc quantile",
              AggregateSignatures.DISCRETE_QUANTILE,
              "The least value that a fraction of the values do not exceed.",
              Quantile::discrete),
          new FunctionDefinition<Aggregator>(
                  "mode",
                  FunctionSignature.sameType(),
                  "The most frequent value.",
                  HolisticAggregates::mode)
              .with(ORDER_SENSITIVE),
          new FunctionDefinition<Aggregator>(
                  "string_agg group_concat listagg",
                  AggregateSignatures.CONCATENATION,
                  "The texts, joined by the separator or a comma.",
                  HolisticAggregates::concatenation)
              .with(ORDER_SENSITIVE),
          FunctionDefinition.<Aggregator>internal(
                  FunctionRegistry.BITMAP,
                  AggregateSignatures.bitmap(Type.VARBINARY),
                  BitmapUnionAccumulator::bitmap)
              .with(FunctionMetadata.BITMAP.properties()),
          FunctionDefinition.internal(
              FunctionRegistry.BITMAP_COUNT,
              AggregateSignatures.bitmap(Type.BIGINT),
              BitmapUnionAccumulator::count),
          FunctionDefinition.internal(
              FunctionRegistry.UNION_COUNTS, AggregateSignatures.BITMAP_AND_MASK, UnionCounts::of));

  private AggregateFunctions() {}

  /** The built-in aggregates. */
  public static FunctionDefinitions<Aggregator> load() {
    return new FunctionDefinitions<>(BUILT_IN);
  }

  /**
   * The built-in aggregates and those written in Java, which may take none of {@code otherNames}.
   */
  public static FunctionDefinitions<Aggregator> loadWithUsers(
      Predicate<String> otherNames, Set<String> userScalars) {
    List<FunctionDefinition<Aggregator>> all = new ArrayList<>(BUILT_IN);
    for (AggregateFunction<?> function : UserFunctions.load(AggregateFunction.class)) {
      all.add(UserAccumulator.define(function));
    }
    FunctionDefinitions<Aggregator> table = new FunctionDefinitions<>(all);
    Set<String> builtIn = new FunctionDefinitions<>(BUILT_IN).names();
    for (String name : table.names()) {
      if (builtIn.contains(name) ? userScalars.contains(name) : otherNames.test(name)) {
        throw SqlState.ALREADY_EXISTS.error("Two functions are named '" + name + "'");
      }
    }
    return table;
  }

  private static boolean isFloating(AggregateCall call) {
    return call.arguments().get(0).type().isFloating();
  }
}
