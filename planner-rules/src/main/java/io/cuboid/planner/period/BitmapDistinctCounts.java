package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Counts distinct values for groups that read many of the same days, from a bitmap for each day.
 * The groups are counted in blocks of 64, so a day of a rolling window is read once or twice, and
 * not once for each window that holds it.
 *
 * @param groups the number of groups, which are numbered from 0
 */
record BitmapDistinctCounts(int groups, FunctionRegistry functions) {

  /**
   * A plan of a group's number, the keys other than time, the counts, and the grouping set's index
   * if there are sets.
   *
   * @param bitmaps a plan of {@code otherKeys} keys, the bridge's keys, and then the bitmaps
   * @param bridge a plan of a group's number and the keys (a day or a period) that it reads
   * @param sets the grouping sets, over the group's number and the other keys
   */
  Plan of(Plan bitmaps, int otherKeys, Plan bridge, List<List<Integer>> sets) {
    List<Expr> own = Plans.columns(bitmaps);
    Plan blocks = byBlock(bridge);
    List<Expr> block = Plans.references(blocks.types(), own.size());
    int firstBitmap = otherKeys + block.size() - 2;
    List<Expr> sameKeys =
        Plans.notDistinct(own.subList(otherKeys, firstBitmap), block.subList(1, block.size() - 1));
    Plan joined = Plans.join(Plan.Join.Kind.INNER, bitmaps, blocks, sameKeys);
    Expr mask = block.get(block.size() - 1);
    List<AggregateCall> calls = new ArrayList<>();
    for (Expr bitmap : own.subList(firstBitmap, own.size())) {
      calls.add(functions.bindAggregate(FunctionRegistry.UNION_COUNTS, List.of(bitmap, mask)));
    }
    Plan counted =
        Plans.aggregate(
            joined, Plans.concat(block.subList(0, 1), own.subList(0, otherKeys)), sets, calls);

    List<Expr> outputs = new ArrayList<>(Plans.columns(counted));
    List<Expr> place = Plans.references(places().types(), outputs.size());
    Expr on = new Expr.Compare(Comparison.EQUAL, outputs.set(0, place.get(0)), place.get(1));
    for (int at = 1 + otherKeys; at <= otherKeys + calls.size(); at++) {
      // A block's counts come as one text, separated by commas.
      List<Expr> arguments =
          List.of(outputs.get(at), new Expr.Literal(",", Type.VARCHAR), place.get(2));
      outputs.set(at, functions.bindScalar("split_part", arguments).as(Type.BIGINT));
    }
    return Plans.project(Plans.join(Plan.Join.Kind.INNER, counted, places(), List.of(on)), outputs);
  }

  /** For each block and bridge key, the bit mask of the block's groups that read that key. */
  private Plan byBlock(Plan bridge) {
    List<Expr> own = Plans.columns(bridge);
    List<Expr> place = Plans.references(places().types(), own.size());
    Expr on = new Expr.Compare(Comparison.EQUAL, own.get(0), place.get(0));
    return Plans.aggregate(
        Plans.join(Plan.Join.Kind.INNER, bridge, places(), List.of(on)),
        Plans.concat(place.subList(1, 2), own.subList(1, own.size())),
        List.of(functions.bindAggregate("bit_or", place.subList(3, 4))));
  }

  /** A table of each group, its block, its 1-based position in the block, and its bit. */
  private Plan places() {
    return new Plan.Rows(
        List.of(
            new Column("reader", Type.INTEGER),
            new Column("block", Type.INTEGER),
            new Column("place", Type.INTEGER),
            new Column("bit", Type.BIGINT)),
        IntStream.range(0, groups)
            .mapToObj(
                group ->
                    List.<Expr>of(
                        Literals.integer(group),
                        Literals.integer(group / Long.SIZE),
                        Literals.integer(group % Long.SIZE + 1),
                        Literals.bigint(1L << (group % Long.SIZE))))
            .toList());
  }
}
