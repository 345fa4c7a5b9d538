package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Expr;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells whether a projection's expressions may be substituted into the expressions that read them.
 */
public final class ProjectionInlining {
  /** Without a bound on the result, inlining through many layers could double it at each. */
  private static final int MAX_NODES = 300;

  private ProjectionInlining() {}

  public static boolean isSafe(List<Expr> readers, List<Expr> projected) {
    return readers.stream().allMatch(reader -> isSafe(reader, projected));
  }

  private static boolean isSafe(Expr reader, List<Expr> projected) {
    List<Expr> read = read(List.of(reader), projected);
    long nodes =
        Stream.concat(Stream.of(reader), read.stream())
            .flatMap(part -> Plans.nodes(part).stream())
            .limit(MAX_NODES)
            .count();
    return (read.isEmpty() || reader instanceof Expr.Leaf || nodes < MAX_NODES)
        && read.stream().allMatch(Expr::isDeterministic);
  }

  /** Whether nothing would be computed twice. */
  public static boolean duplicatesNothing(List<Expr> readers, List<Expr> projected) {
    List<Expr> read = read(readers, projected);
    Set<Expr> once = Collections.newSetFromMap(new IdentityHashMap<>());
    return read.stream().allMatch(once::add);
  }

  /** The computed expressions that the readers mention, once for each mention. */
  private static List<Expr> read(List<Expr> readers, List<Expr> projected) {
    return readers.stream()
        .flatMap(reader -> Plans.nodes(reader).stream())
        .filter(Expr.ColumnRef.class::isInstance)
        .map(column -> projected.get(((Expr.ColumnRef) column).index()))
        .filter(expression -> !(expression instanceof Expr.Leaf))
        .toList();
  }
}
