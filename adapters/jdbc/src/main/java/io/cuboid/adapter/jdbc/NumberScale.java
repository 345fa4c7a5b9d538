package io.cuboid.adapter.jdbc;

import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.type.Type;
import java.util.OptionalInt;

/**
 * Divides a DECIMAL's 38 digits about the point, for a server's number that may have more. A value
 * that does not fit the division is an error when it is read.
 *
 * @param chosen the digits after the point that the source's option names
 */
record NumberScale(OptionalInt chosen) {
  static final String OPTION = "number_scale";

  private static final int OF_UNLIMITED = 10;

  /**
   * The digits after the point for a number wider than 38 digits. They leave room for an
   * application's doubles, and for any BIGINT before the point.
   */
  private static final int OF_WIDE = 18;

  static NumberScale of(SourceDefinition definition) {
    if (!definition.options().containsKey(OPTION)) {
      return new NumberScale(OptionalInt.empty());
    }
    int scale = definition.count(OPTION, 0);
    if (scale > Type.MAX_DIGITS) {
      throw definition.refusal("needs a " + OPTION + " from 0 to " + Type.MAX_DIGITS);
    }
    return new NumberScale(OptionalInt.of(scale));
  }

  /** The type of a number that declares no limits. */
  Type unlimited() {
    return Type.decimal(Type.MAX_DIGITS, chosen.orElse(OF_UNLIMITED));
  }

  Type declared(int precision, int scale) {
    if (precision <= Type.MAX_DIGITS) {
      return Type.decimal(precision, scale);
    }
    int spare = Type.MAX_DIGITS - (precision - scale);
    return Type.decimal(Type.MAX_DIGITS, Math.min(scale, chosen.orElse(Math.max(spare, OF_WIDE))));
  }
}
