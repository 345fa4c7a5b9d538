package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Query;
import io.cuboid.planner.subquery.SubqueryRewriter;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The result of binding a query: a plan with {@link Deferred} nodes, and what it takes for granted.
 *
 * @param target the columns whose types the result takes, if it does not keep its own
 * @param shared the WITH queries and views that it mentions more than once
 */
record BoundPlan(
    Plan plan,
    List<String> names,
    @Nullable List<Column> target,
    Set<Integer> shared,
    Assumptions assumptions) {

  static BoundPlan of(Query query, @Nullable List<Column> target, BindState state) {
    Relation result;
    try {
      result = new QueryBinder(state).statement(query, target);
    } catch (CuboidException e) {
      throw state.tables().explain(e, query.syntax());
    }
    List<String> names = result.names();
    if (target != null) {
      List<String> wanted = target.stream().map(Column::name).toList();
      if (names.size() != wanted.size()) {
        throw SqlState.INVALID_STATEMENT.error(
            "The rows have %s values, but there are %s columns to fill: %s"
                .formatted(names.size(), wanted.size(), String.join(", ", wanted)));
      }
      names = wanted;
    }
    return new BoundPlan(
        result.plan(), names, target, state.subplans().mentionedTwice(), state.assumptions());
  }

  List<Column> columns() {
    List<Type> types = types(plan);
    return IntStream.range(0, names.size())
        .mapToObj(index -> new Column(names.get(index), types.get(index)))
        .toList();
  }

  /** The plan for the arguments and tables with which it was bound. */
  Plan instantiate(TableResolver tables, CallResolver calls) {
    return finish(new Instantiator(this, tables, calls).result(), calls);
  }

  /** The plan for other arguments and tables, unless they need the query to be bound again. */
  Optional<Plan> reuse(TableResolver tables, CallResolver calls, Binder.Options options) {
    if (!assumptions.hold(tables, calls, options)) {
      return Optional.empty();
    }
    Plan instance;
    try {
      instance = new Instantiator(this, tables, calls).result();
    } catch (TypeChanged | CuboidException e) {
      // Binding fails in the same way, and knows the place in the text.
      return Optional.empty();
    }
    return Optional.of(finish(instance, calls));
  }

  private Plan finish(Plan instance, CallResolver calls) {
    if (instance instanceof Plan.Rows) {
      return instance;
    }
    Plan joined = new SubqueryRewriter(calls.functions(), calls.folding()).apply(instance);
    return SetOperations.cast(joined, types(joined), names);
  }

  private List<Type> types(Plan result) {
    return target != null
        ? target.stream().map(Column::type).toList()
        : result.types().stream().map(assumptions::typeInResult).toList();
  }
}
