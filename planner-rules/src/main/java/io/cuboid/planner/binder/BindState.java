package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** What the binders of one query's parts share while it is being bound. */
final class BindState {
  private final TableResolver tables;
  private final CallResolver calls;
  private final int maxGroupingSets;
  private final boolean hasArguments;
  private final Assumptions assumptions;
  private final ParameterTypes parameters = new ParameterTypes();
  private final QuerySize size = new QuerySize();
  private final SharedSubplans subplans = new SharedSubplans(size);
  private final Set<String> warnings = new LinkedHashSet<>();
  private final IdentityHashMap<Expr, SqlParserPos> mentions = new IdentityHashMap<>();

  /** Says that the query cannot be bound until its arguments are known. */
  static final class NeedsArguments extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Without arguments, {@code calls} holds a NULL for each parameter. */
  BindState(
      TableResolver tables,
      CallResolver calls,
      Binder.Options options,
      UntypedColumns untyped,
      boolean hasArguments) {
    this.tables = tables;
    this.calls = calls;
    this.maxGroupingSets = options.maxGroupingSets();
    this.hasArguments = hasArguments;
    this.assumptions = new Assumptions(calls.zone(), maxGroupingSets, untyped);
  }

  TableResolver tables() {
    return tables;
  }

  CallResolver calls() {
    return calls;
  }

  int maxGroupingSets() {
    return maxGroupingSets;
  }

  Assumptions assumptions() {
    return assumptions;
  }

  ParameterTypes parameters() {
    return parameters;
  }

  QuerySize size() {
    return size;
  }

  SharedSubplans subplans() {
    return subplans;
  }

  Set<String> warnings() {
    return warnings;
  }

  /** One mention of a column of FROM. */
  BoundExpr column(int index, Type type, SqlParserPos position) {
    Expr column = new Expr.ColumnRef(index, type);
    mentions.put(column, position);
    return BoundExpr.of(column, BoundExpr.Content.COLUMN);
  }

  /** Where a mention of a column stands in the text. */
  SqlParserPos position(Expr column) {
    return mentions.getOrDefault(column, SqlParserPos.ZERO);
  }

  /** A call of a scalar function or an operator. */
  BoundExpr call(String function, List<BoundExpr> operands, SqlParserPos position) {
    Expr resolved =
        resolving(operands, position, () -> calls.scalar(function, BoundExpr.resolved(operands)));
    boolean deferred =
        calls.readsExecution(function, operands.size())
            || operands.stream().anyMatch(BoundExpr::isDeferred);
    return BoundExpr.over(
        operands,
        deferred
            ? new Deferred.FunctionCall(function, BoundExpr.expressions(operands), resolved.type())
            : resolved,
        resolved,
        position);
  }

  /**
   * Resolves a call. It may fail only for want of an argument, as {@code date_trunc(?, d)} does.
   */
  <T> T resolving(List<BoundExpr> operands, SqlParserPos position, Supplier<T> resolution) {
    try {
      return Positions.at(position, resolution);
    } catch (CuboidException e) {
      operands.forEach(this::requireArguments);
      throw e;
    }
  }

  /** Stops binding if this is a constant whose true value is not known yet. */
  void requireArguments(BoundExpr value) {
    if (!hasArguments
        && value.isConstant()
        && Plans.nodes(value.expression()).stream()
            .anyMatch(Deferred.Parameter.class::isInstance)) {
      throw new NeedsArguments();
    }
  }
}
