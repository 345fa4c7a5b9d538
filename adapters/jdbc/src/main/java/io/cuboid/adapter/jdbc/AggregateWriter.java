package io.cuboid.adapter.jdbc;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;

/** The allow-list of aggregate functions. */
record AggregateWriter(Dialect dialect, ExpressionWriter expressions) {
  RemoteColumn write(AggregateCall call, Column result) {
    if (call.arguments().size() > 1
        || !call.order().isEmpty()
        || (call.isFiltered() && !dialect.has(DialectFeature.EXPRESSIONS))) {
      throw unknown(call);
    }
    Expr argument = call.arguments().isEmpty() ? Expr.Literal.TRUE : call.arguments().get(0);
    Type type = argument.type();
    String value = call.arguments().isEmpty() && !call.isFiltered() ? "*" : value(call, argument);
    String quantifier = call.distinct() ? "DISTINCT " : "";
    String count = "COUNT(" + quantifier + value + ")";
    String sql =
        switch (call.function()) {
          case "count" -> count;
          case "min", "bool_and" -> dialect.extreme("MIN", value, type);
          case "max", "bool_or" -> dialect.extreme("MAX", value, type);
          case "sum", "avg" -> {
            if (!type.isNumeric()) {
              throw unknown(call);
            }
            String sum = dialect.sum(quantifier, value, type);
            yield call.function().equals("sum") ? sum : average(call, sum, count);
          }
          default -> throw unknown(call);
        };
    return RemoteColumn.computed(result, sql, expressions.maxBytes(argument));
  }

  /** An average as the sum divided by the count, since servers round their own AVG. */
  private String average(AggregateCall call, String sum, String count) {
    if (!dialect.has(DialectFeature.EXPRESSIONS)) {
      throw unknown(call);
    }
    return "(" + dialect.cast(sum, Type.DOUBLE) + " / NULLIF(" + count + ", 0))";
  }

  private String value(AggregateCall call, Expr argument) {
    if (argument.type().equals(Type.BOOLEAN) && !dialect.has(DialectFeature.EXPRESSIONS)) {
      throw unknown(call);
    }
    String value = call.distinct() ? expressions.grouped(argument) : expressions.value(argument);
    return call.isFiltered()
        ? "CASE WHEN " + expressions.value(call.filter()) + " THEN " + value + " END"
        : value;
  }

  private static UnsupportedPushdown unknown(AggregateCall call) {
    return new UnsupportedPushdown(
        "this " + call.function() + " is not known to mean the same in the server");
  }
}
