package io.cuboid.adapter.jdbc;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a join of two derived tables, if the server can do it without pairing all rows. */
record JoinWriter(Dialect dialect, Plan.Join join) {
  SelectBuilder write(SelectBuilder left, SelectBuilder right) {
    Plan.Join.Kind kind = join.kind();
    if (!dialect.has(
        kind == Plan.Join.Kind.FULL ? DialectFeature.FULL_JOINS : DialectFeature.JOINS)) {
      throw new UnsupportedPushdown(
          "this " + kind + " join is not known to mean the same in the server");
    }
    List<RemoteColumn> both = Stream.concat(left.columns.stream(), right.columns.stream()).toList();
    String on = condition(new ExpressionWriter(dialect, both), left.columns.size());
    if (!kind.showsRight()) {
      String exists = "EXISTS (SELECT 1 FROM " + right.from + " WHERE " + on + ")";
      left.conditions.add(kind == Plan.Join.Kind.ANTI ? "NOT " + exists : exists);
      return left;
    }
    List<Column> results = join.columns();
    return new SelectBuilder(
        left.from + " " + kind + " JOIN " + right.from + " ON " + on,
        IntStream.range(0, both.size()).mapToObj(at -> both.get(at).as(results.get(at))).toList());
  }

  private String condition(ExpressionWriter writer, int leftWidth) {
    List<String> conditions = new ArrayList<>();
    boolean served = dialect.has(DialectFeature.ENGINE);
    for (Plan.Join.Key key : join.keys()) {
      Expr right = key.right().renumber(at -> at + leftWidth);
      if (right.type().isFloating()) {
        throw new UnsupportedPushdown("servers join floating-point keys by their own rules");
      }
      if (key.nullsMatch()) {
        conditions.add(
            "(" + dialect.notDistinct(writer.value(key.left()), writer.value(right)) + ")");
        continue;
      }
      RemoteColumn first = writer.columnOf(key.left());
      RemoteColumn second = writer.columnOf(right);
      if (!dialect.has(DialectFeature.JOINS_NEED_INDEX)) {
        served = true;
      } else if (first != null && second != null && indexServes(first, second)) {
        served = true;
        if (first.indexable()) {
          conditions.add(first.reference() + " = " + second.reference());
        }
      }
      conditions.add(writer.value(new Expr.Compare(Comparison.EQUAL, key.left(), right)));
    }
    if (!served) {
      throw new UnsupportedPushdown("no index serves its keys, so the server would pair all rows");
    }
    if (conditions.isEmpty() || !join.condition().equals(Expr.Literal.TRUE)) {
      conditions.add(writer.value(join.condition()));
    }
    return String.join(" AND ", conditions);
  }

  /**
   * Whether an index serves the join. It must be on a side whose rows the server may look up, and
   * not on one whose rows must all be returned.
   */
  private boolean indexServes(RemoteColumn left, RemoteColumn right) {
    boolean alike =
        left.indexable()
            ? right.indexable()
                && left.column().type().equals(right.column().type())
                && left.collation().equals(right.collation())
            : left.isBare() && right.isBare();
    boolean leftMayBeLookedUp = join.kind().showsRight() && !join.kind().padsRight();
    return alike
        && left.zone() == null
        && right.zone() == null
        && ((leftMayBeLookedUp && left.leadsIndex())
            || (!join.kind().padsLeft() && right.leadsIndex()));
  }
}
