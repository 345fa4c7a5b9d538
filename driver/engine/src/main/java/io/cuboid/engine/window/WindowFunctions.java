package io.cuboid.engine.window;

import static io.cuboid.spi.expr.FunctionMetadata.Property.ORDER_SENSITIVE;

import io.cuboid.engine.signature.FunctionDefinition;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.engine.signature.FunctionSignature;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.type.Type;
import java.util.List;

/** The table of functions that work only over a window. */
public final class WindowFunctions {
  private static final FunctionSignature TO_BIGINT = FunctionSignature.none(Type.BIGINT);
  private static final FunctionSignature TO_DOUBLE = FunctionSignature.none(Type.DOUBLE);

  private WindowFunctions() {}

  public static FunctionDefinitions<WindowFunction> load() {
    return new FunctionDefinitions<>(
        List.of(
            new FunctionDefinition<WindowFunction>(
                    "row_number",
                    TO_BIGINT,
                    "The row's place in its partition, from 1.",
                    RankingFunction::rowNumber)
                .with(FunctionMetadata.ROW_NUMBER.properties()),
            new FunctionDefinition<>(
                FunctionMetadata.RANK.name(),
                TO_BIGINT,
                "The place of the first row that ties with this one.",
                RankingFunction::rank),
            new FunctionDefinition<>(
                FunctionMetadata.DENSE_RANK.name(),
                TO_BIGINT,
                "The rank without gaps after ties.",
                RankingFunction::denseRank),
            new FunctionDefinition<>(
                "percent_rank",
                TO_DOUBLE,
                "The rank, scaled to run from 0 to 1.",
                RankingFunction::percentRank),
            new FunctionDefinition<>(
                "cume_dist",
                TO_DOUBLE,
                "The share of the partition that comes before this row or ties with it.",
                RankingFunction::cumulativeDistribution),
            new FunctionDefinition<WindowFunction>(
                    "ntile",
                    WindowSignatures.TILES,
                    "Which of so many equal parts of the partition the row is in, from 1.",
                    RankingFunction::tile)
                .with(ORDER_SENSITIVE),
            new FunctionDefinition<WindowFunction>(
                    "lag",
                    WindowSignatures.SHIFT,
                    "The value so many rows back in the partition, by default 1.",
                    NavigationFunction.Target.BEHIND::of)
                .with(ORDER_SENSITIVE),
            new FunctionDefinition<WindowFunction>(
                    "lead",
                    WindowSignatures.SHIFT,
                    "The value so many rows ahead in the partition, by default 1.",
                    NavigationFunction.Target.AHEAD::of)
                .with(ORDER_SENSITIVE),
            new FunctionDefinition<WindowFunction>(
                    "first_value",
                    FunctionSignature.sameType(),
                    "The value in the frame's first row.",
                    NavigationFunction.Target.FROM_FRAME_START::of)
                .with(ORDER_SENSITIVE),
            new FunctionDefinition<WindowFunction>(
                    "last_value",
                    FunctionSignature.sameType(),
                    "The value in the frame's last row.",
                    NavigationFunction.Target.FROM_FRAME_END::of)
                .with(ORDER_SENSITIVE),
            new FunctionDefinition<WindowFunction>(
                    "nth_value",
                    WindowSignatures.NTH,
                    "The value in the frame's n-th row, from 1.",
                    NavigationFunction.Target.FROM_FRAME_START::of)
                .with(ORDER_SENSITIVE)));
  }
}
