package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.spi.function.Functions;
import io.cuboid.spi.plan.AggregateCall;
import io.cuboid.spi.plan.Comparison;
import io.cuboid.spi.plan.Expr;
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
 * @param groups how many there are, numbered from 0
 */
record BitmapDistinctCounts(int groups, Functions functions) {
  static boolean canCount(AggregateCall call) {
    return call.distinct() && call.function().equals("count") && call.arguments().size() == 1;
  }

  static List<AggregateCall> bitmaps(List<AggregateCall> calls) {
    return calls.stream().map(FactReader::bitmapOf).toList();
  }

  /**
   * A group's number, the other keys, the counts and any set's number.
   *
   * @param bitmaps so many other keys, those by which it is read, and then its bitmaps
   * @param bridge a group's number, and the keys by which it reads
   * @param sets over the number and the other keys
   */
  Plan of(Plan bitmaps, int otherKeys, Plan bridge, List<List<Integer>> sets) {
    List<Expr> own = Plans.columns(bitmaps);
    Plan blocks = byBlock(bridge);
    List<Expr> block = Plans.references(blocks.types(), own.size());
    int firstBitmap = otherKeys + block.size() - 2;
    Plan joined =
        Plans.join(
            Plan.Join.Kind.INNER,
            bitmaps,
            blocks,
            Plans.same(own.subList(otherKeys, firstBitmap), block.subList(1, block.size() - 1)));
    List<AggregateCall> calls =
        own.subList(firstBitmap, own.size()).stream()
            .map(
                bitmap ->
                    functions.bindAggregate(
                        Functions.UNION_COUNTS, List.of(bitmap, block.get(block.size() - 1))))
            .toList();
    Plan counted =
        Plans.aggregate(
            joined, Plans.concat(block.subList(0, 1), own.subList(0, otherKeys)), sets, calls);

    List<Expr> outputs = new ArrayList<>(Plans.columns(counted));
    List<Expr> place = Plans.references(places().types(), outputs.size());
    Expr on = new Expr.Compare(Comparison.EQUAL, outputs.set(0, place.get(0)), place.get(1));
    outputs
        .subList(1 + otherKeys, 1 + otherKeys + calls.size())
        .replaceAll(
            counts ->
                functions
                    .bindScalar(
                        "split_part",
                        List.of(counts, new Expr.Literal(",", Type.VARCHAR), place.get(2)))
                    .as(Type.BIGINT));
    return Plans.project(Plans.join(Plan.Join.Kind.INNER, counted, places(), List.of(on)), outputs);
  }

  /** A block, the keys by which it reads, and the mask of its groups that read by those. */
  private Plan byBlock(Plan bridge) {
    List<Expr> own = Plans.columns(bridge);
    List<Expr> place = Plans.references(places().types(), own.size());
    Expr on = new Expr.Compare(Comparison.EQUAL, own.get(0), place.get(0));
    return Plans.aggregate(
        Plans.join(Plan.Join.Kind.INNER, bridge, places(), List.of(on)),
        Plans.concat(place.subList(1, 2), own.subList(1, own.size())),
        List.of(functions.bindAggregate("bit_or", place.subList(3, 4))));
  }

  /** Each group with its block, its place in that from 1, and its bit. */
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
