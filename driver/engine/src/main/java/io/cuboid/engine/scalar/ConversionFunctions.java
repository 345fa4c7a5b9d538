package io.cuboid.engine.scalar;

import io.cuboid.engine.scalar.cast.Casts;
import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.number.NumberPattern;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** Casts that are written as calls. */
final class ConversionFunctions {
  private ConversionFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Conversion");
    family
        .define("try_cast", "Written `TRY_CAST(value AS type)`: the cast, or NULL where it fails.")
        .form("value ANY, type ANY", "type", call -> call.get(1).type(), Casts.TRY.seeingNulls());
    family
        .define("typeof", "The name of the value's type.")
        .rewrite(
            "value ANY",
            "VARCHAR",
            call -> new Expr.Literal(call.get(0).type().toString(), Type.VARCHAR));
    family
        .define(
            "format",
            "The number with commas between its thousands and so many decimals, up to 30.")
        .form(
            "x NUMBER, decimals INTEGER",
            Type.VARCHAR,
            Kernel.ofValue(ConversionFunctions::withCommas));
    return family;
  }

  private static String withCommas(KernelArguments in) {
    int decimals = (int) Math.max(0, Math.min(in.asLong(1), 30));
    BigDecimal rounded = NumberPattern.argument(in).setScale(decimals, RoundingMode.HALF_UP);
    return String.format(Locale.ROOT, "%,." + decimals + "f", rounded);
  }
}
