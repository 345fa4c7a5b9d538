package io.cuboid.engine.window;

import static io.cuboid.engine.signature.FunctionSignature.is;

import io.cuboid.engine.signature.FunctionSignature;
import io.cuboid.engine.signature.FunctionSignature.Typed;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The signatures of the functions that work only over a window. */
final class WindowSignatures {
  static final FunctionSignature TILES =
      FunctionSignature.unary(
          "count",
          count ->
              is(count, Type::isInteger) ? new Typed(Type.BIGINT, count.as(Type.BIGINT)) : null);

  static final FunctionSignature NTH =
      new FunctionSignature(
          List.of("(value, n)"),
          arguments ->
              arguments.size() == 2 && is(arguments.get(1), Type::isInteger)
                  ? new Typed(
                      arguments.get(0).type(), arguments.get(0), arguments.get(1).as(Type.BIGINT))
                  : null);

  static final FunctionSignature SHIFT =
      new FunctionSignature(
          List.of("(value)", "(value, distance)", "(value, distance, default)"),
          WindowSignatures::shift);

  private WindowSignatures() {}

  private static @Nullable Typed shift(List<Expr> arguments) {
    if (arguments.isEmpty() || arguments.size() > 3) {
      return null;
    }
    Expr value = arguments.get(0);
    Expr distance = arguments.size() > 1 ? arguments.get(1) : new Expr.Literal(1L, Type.BIGINT);
    Expr otherwise = arguments.size() > 2 ? arguments.get(2) : new Expr.Literal(null, value.type());
    if (!is(distance, Type::isInteger)) {
      return null;
    }
    Type type = Coercion.commonType(value.type(), otherwise.type()).orElse(value.type());
    return new Typed(type, value.as(type), distance.as(Type.BIGINT), otherwise.as(type));
  }
}
