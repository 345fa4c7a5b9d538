package io.cuboid.database.statement.dml;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.planner.algebra.Logic;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.Optional;

/** Refuses a write whose new rows lie outside the writer's row policies. */
final class PolicyCheck {
  private PolicyCheck() {}

  /** Called once all new rows are appended, and before any commit. */
  static void run(DmlTarget target, Transaction transaction) {
    StatementContext context = target.context();
    Optional<Expr> policy = context.catalog().guard().policyOnWrites(target.table());
    if (policy.isEmpty()) {
      return;
    }
    Expr outside = Logic.or(List.of(new Expr.Not(policy.get()), new Expr.IsNull(policy.get())));
    Plan written = new Plan.Scan(transaction.appended(target.name()), Hints.NONE);
    Plan strays =
        Plans.project(
            new Plan.Limit(new Plan.Filter(written, outside), 0, 1), List.of(Expr.Literal.TRUE));
    if (context.forEachBatch(
            context.offer(context.catalog().planner().optimize(strays)), batch -> {})
        > 0) {
      throw SqlState.DENIED.error(
          "A new row of '%s' is outside the row policies of the user '%s', so nothing was written"
              .formatted(target.name(), context.catalog().security().rights().user()));
    }
  }
}
