package io.cuboid.planner.access;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What one reader may see of a table, a cube or a rollup.
 *
 * @param columnAccess of each column of the table or cube, by name
 * @param policy the condition on the rows of the table or cube, if any applies
 */
public record TablePrivileges(Function<String, ColumnAccess> columnAccess, Optional<Expr> policy) {
  /** A granted column shows even if it is built on a closed one, and an open column does not. */
  public enum ColumnAccess {
    OPEN,
    CLOSED,
    GRANTED
  }

  /** The positions of the columns that show. */
  public List<Integer> fields(Table table) {
    BitSet hidden = table instanceof Rollup rollup ? hiddenIn(rollup) : hidden(table);
    return IntStream.range(0, table.columns().size())
        .filter(field -> !hidden.get(field))
        .boxed()
        .toList();
  }

  /** Whether a table is a cube, or a rollup of one, of which no column shows. */
  public boolean hidesWholeCube(Table table) {
    Table whole = table instanceof Rollup rollup ? rollup.cube() : table;
    return whole instanceof Cube && fields(whole).isEmpty();
  }

  /** In place of a scan of all the columns. A rollup was bound under its policies already. */
  public Plan apply(Plan.Scan scan) {
    Table table = scan.table();
    List<Integer> fields = fields(table);
    if (table instanceof Cube cube) {
      return new Plan.Scan(cube.limitedBy(hidden(cube), policy), fields, scan.hints());
    }
    if (table instanceof Rollup rollup) {
      Cube cube = rollup.cube();
      return new Plan.Scan(
          rollup.over(cube.limitedBy(hidden(cube), cube.policy())), fields, scan.hints());
    }
    if (policy.isEmpty()) {
      return new Plan.Scan(table, fields, scan.hints());
    }
    return Plans.project(
        new Plan.Filter(scan, RowPolicyBarrier.of(policy.get())),
        fields.stream().map(Plans.columns(scan)::get).toList());
  }

  private BitSet hidden(Table table) {
    List<ColumnAccess> access =
        table.columns().stream().map(Column::name).map(columnAccess).toList();
    BitSet hidden = new BitSet();
    for (int field = 0; field < access.size(); field++) {
      boolean onClosed =
          table instanceof Cube cube
              && cube.attributes().get(field).dependencies().stream()
                  .anyMatch(base -> access.get(base) == ColumnAccess.CLOSED);
      ColumnAccess own = access.get(field);
      hidden.set(field, own == ColumnAccess.CLOSED || (own == ColumnAccess.OPEN && onClosed));
    }
    return hidden;
  }

  private BitSet hiddenIn(Rollup rollup) {
    BitSet ofCube = hidden(rollup.cube());
    BitSet hidden = new BitSet();
    int field = 0;
    for (Expr key : rollup.keys()) {
      hidden.set(field++, key.references().intersects(ofCube));
    }
    for (int measure : rollup.measures()) {
      hidden.set(field++, ofCube.get(measure));
    }
    return hidden;
  }
}
