package io.cuboid.planner.pushdown;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A fetch with a projection over it. The node above can be rewritten to read the fetch directly,
 * and so be offered to the source, while the projection stays in the engine.
 */
record ProjectedFetch(Plan.Fetch fetch, List<Expr> outputs, List<String> names) {
  private static final int MAX_NODES = 100;

  static Plan.Fetch fetch(Plan.Scan scan) {
    if (!(Source.of(scan.table()).offer(scan) instanceof PushdownResult.Exact exact)) {
      throw new IllegalStateException(scan.table().qualifiedName() + " refused a plain scan");
    }
    List<String> declined =
        scan.hints().noPushdown() ? List.of("all the work, because of no_pushdown") : List.of();
    return new Plan.Fetch(scan, exact.handle(), declined);
  }

  /** The plan in this form, if it has it and its source may be offered more. */
  static Optional<ProjectedFetch> of(Plan plan) {
    if (plan instanceof Plan.Fetch fetch && !fetch.scan().hints().noPushdown()) {
      List<String> names = fetch.columns().stream().map(Column::name).toList();
      return Optional.of(new ProjectedFetch(fetch, Expr.columnsOf(fetch.types()), names));
    }
    if (plan instanceof Plan.Project project
        && project.expressions().stream().allMatch(Expr::isDeterministic)) {
      return of(project.input())
          .filter(input -> isSmall(input.outputs))
          .map(
              input ->
                  new ProjectedFetch(
                      input.fetch,
                      project.expressions().stream().map(input::inline).toList(),
                      project.names()));
    }
    return Optional.empty();
  }

  /** Writing projections into each other can double their size at every step, so it has to stop. */
  static boolean isSmall(List<Expr> expressions) {
    return expressions.stream().allMatch(each -> each.walk().limit(MAX_NODES).count() < MAX_NODES);
  }

  Source source() {
    return Source.of(fetch.scan().table());
  }

  /** What the source has taken on so far. */
  Plan accepted() {
    return fetch.accepted();
  }

  /** An expression over this plan's columns, as one over the fetch's. */
  Expr inline(Expr expression) {
    return expression.substitute(outputs::get);
  }

  /** The fetch of a larger plan that the source has accepted. */
  Plan.Fetch fetchOf(Plan larger, ScanHandle handle) {
    return new Plan.Fetch(larger, handle, fetch.declined());
  }

  /** The same, with a note for EXPLAIN on why the engine has to compute {@code part}. */
  ProjectedFetch withDeclined(String part, PushdownResult answer) {
    String reason =
        answer instanceof PushdownResult.Declined declined
            ? declined.reason()
            : "the source only narrows the rows down";
    List<String> notes = new ArrayList<>(fetch.declined());
    notes.add(part + ", because " + reason);
    return new ProjectedFetch(new Plan.Fetch(accepted(), fetch.handle(), notes), outputs, names);
  }

  Plan plan() {
    return over(fetch);
  }

  /** The expressions over other rows of the fetch's columns. */
  Plan over(Plan rows) {
    boolean unchanged =
        outputs.equals(Expr.columnsOf(rows.types()))
            && names.equals(rows.columns().stream().map(Column::name).toList());
    return unchanged ? rows : new Plan.Project(rows, outputs, names);
  }
}
