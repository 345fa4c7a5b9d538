package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.NEVER_FAILS;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.type.Type;
import java.util.List;

/** Functions that choose among their arguments. */
final class ConditionalFunctions {
  private ConditionalFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Conditional");
    family
        .define(
            "coalesce ifnull nvl", "The first value that is not NULL. Later ones are not computed.")
        .rewrite(
            "value T, ...",
            "T",
            values ->
                new Expr.Call(
                    FunctionMetadata.of(ScalarFunctions.COALESCE, NEVER_FAILS),
                    values,
                    lastType(values)));
    family
        .define("nullif", "NULL if the two are equal, and otherwise the first.")
        .form(
            "value T, other T",
            "T",
            ConditionalFunctions::lastType,
            Kernel.eachRow(ConditionalFunctions::nullIf).seeingNulls());
    family
        .define("if iif", "One value where the condition is true, and the other elsewhere.")
        .rewrite("condition BOOLEAN, then T, otherwise T", "T", call -> choice(call.get(0), call));
    family
        .define("nvl2", "One result where the value is not NULL, and the other where it is.")
        .rewrite(
            "value ANY, then T, otherwise T",
            "T",
            call -> choice(new Expr.Not(new Expr.IsNull(call.get(0))), call));
    family
        .define("isnull", "Whether the value is NULL.")
        .rewrite("value ANY", "BOOLEAN", call -> new Expr.IsNull(call.get(0)));
    family
        .define("greatest", "The largest value that is not NULL.")
        .form("value T, ...", "T", ConditionalFunctions::lastType, extreme(1));
    family
        .define("least", "The smallest value that is not NULL.")
        .form("value T, ...", "T", ConditionalFunctions::lastType, extreme(-1));
    family
        .define("elt", "The n-th value, counting from 1, or NULL if there is none.")
        .form(
            "n INTEGER, value T, ...",
            "T",
            ConditionalFunctions::lastType,
            Kernel.eachRow(ConditionalFunctions::nth).seeingNulls());
    family
        .define("field", "The position of the value among the candidates, counting from 1, or 0.")
        .form(
            "value T, candidate T, ...",
            Type.BIGINT,
            Kernel.ofLong(ConditionalFunctions::position).seeingNulls());
    family
        .define(
            "assert_true",
            "TRUE where the condition is true. Where it is false or NULL, the statement fails with"
                + " the message and SQLState 22000.")
        .form(
            "condition BOOLEAN, message TEXT",
            Type.BOOLEAN,
            Kernel.ofBoolean(ConditionalFunctions::asserted).seeingNulls());
    return family;
  }

  private static boolean asserted(KernelArguments in) {
    if (in.isNull(0) || in.asLong(0) == 0) {
      throw SqlState.BAD_DATA.error(in.isNull(1) ? "An assertion failed" : in.text(1));
    }
    return true;
  }

  private static Type lastType(List<Expr> arguments) {
    return arguments.get(arguments.size() - 1).type();
  }

  private static Expr choice(Expr condition, List<Expr> arguments) {
    return new Expr.Case(List.of(condition), List.of(arguments.get(1)), arguments.get(2));
  }

  private static boolean equalsFirst(KernelArguments in, int index) {
    return !in.isNull(0)
        && !in.isNull(index)
        && in.operand(0).compare(in.row(), in.operand(index), in.row()) == 0;
  }

  private static void nullIf(KernelArguments in, KernelOutput out) {
    if (equalsFirst(in, 1)) {
      out.setNull(in.row());
    } else {
      out.copy(in.row(), in.operand(0));
    }
  }

  private static Kernel extreme(int sign) {
    return Kernel.eachRow(
            (in, out) -> {
              int row = in.row();
              KernelOperand best = in.operand(0);
              for (int index = 1; index < in.count(); index++) {
                KernelOperand next = in.operand(index);
                if (!next.isNull(row)
                    && (best.isNull(row) || sign * next.compare(row, best, row) > 0)) {
                  best = next;
                }
              }
              out.copy(row, best);
            })
        .seeingNulls();
  }

  private static void nth(KernelArguments in, KernelOutput out) {
    long n = in.isNull(0) ? 0 : in.asLong(0);
    if (n < 1 || n >= in.count()) {
      out.setNull(in.row());
    } else {
      out.copy(in.row(), in.operand((int) n));
    }
  }

  private static long position(KernelArguments in) {
    for (int index = 1; index < in.count(); index++) {
      if (equalsFirst(in, index)) {
        return index;
      }
    }
    return 0;
  }
}
