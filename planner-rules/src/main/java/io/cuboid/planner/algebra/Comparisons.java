package io.cuboid.planner.algebra;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Brings the sides of a comparison, or the results of a choice, to one type. */
public record Comparisons(ConstantFolder folding) {
  private static final Pattern PLAIN_NUMBER =
      Pattern.compile("\\s*[-+]?\\d{1,38}(\\.\\d{1,38})?\\s*");

  public static Optional<Comparison> named(String symbol) {
    return Arrays.stream(Comparison.values())
        .filter(each -> each.symbol().equalsIgnoreCase(symbol))
        .findFirst();
  }

  public Expr compare(Comparison comparison, Expr left, Expr right) {
    boolean ordering = comparison.holds(-1) != comparison.holds(1);
    List<Expr> sides = unify(List.of(left, right), ordering);
    return new Expr.Compare(comparison, sides.get(0), sides.get(1));
  }

  /** The constants of the list become one set, and each other member a comparison. */
  public Expr in(Expr value, List<Expr> list) {
    List<Expr> sides = unify(Stream.concat(Stream.of(value), list.stream()).toList(), false);
    Set<Expr.Literal> constants = new LinkedHashSet<>();
    List<Expr> tests = new ArrayList<>();
    for (Expr member : sides.subList(1, sides.size())) {
      if (member instanceof Expr.Literal constant) {
        constants.add(constant);
      } else {
        tests.add(new Expr.Compare(Comparison.EQUAL, sides.get(0), member));
      }
    }
    if (!constants.isEmpty()) {
      tests.add(0, new Expr.In(sides.get(0), List.copyOf(constants)));
    }
    return tests.size() == 1 ? tests.get(0) : new Expr.Or(tests);
  }

  /** Text takes the type of the other side. To order text as numbers takes a literal or a CAST. */
  private List<Expr> unify(List<Expr> sides, boolean ordering) {
    Type other = typeBesideText(sides);
    List<Expr> read = new ArrayList<>(sides.size());
    for (Expr side : sides) {
      if (!side.type().equals(Type.VARCHAR) || other.equals(Type.NULL)) {
        read.add(side);
      } else if (side instanceof Expr.Literal text && text.value() instanceof String spelt) {
        read.add(readAs(other, spelt));
      } else if (ordering && other.isNumeric() && !(side instanceof Expr.Literal)) {
        throw mismatch(side.type(), other);
      } else {
        read.add(side.as(other));
      }
    }
    Type type = typeBesideText(read);
    Type common =
        type.equals(Type.NULL) && sides.stream().anyMatch(side -> side.type().equals(Type.VARCHAR))
            ? Type.VARCHAR
            : type;
    read.replaceAll(side -> folding.cast(side, common));
    return read;
  }

  private static Type typeBesideText(List<Expr> sides) {
    Type type = Type.NULL;
    for (Expr side : sides) {
      if (!side.type().equals(Type.VARCHAR)) {
        Type before = type;
        type = meet(before, side.type()).orElseThrow(() -> mismatch(before, side.type()));
      }
    }
    return type;
  }

  /** Nothing that the text says is rounded away: '1.5' equals no integer. */
  private Expr readAs(Type type, String text) {
    if (type.isExact() && PLAIN_NUMBER.matcher(text).matches()) {
      return Literals.exact(new BigDecimal(text.strip()));
    }
    boolean hasTime = type.equals(Type.DATE) && text.indexOf(':') >= 0;
    return folding.cast(new Expr.Literal(text, Type.VARCHAR), hasTime ? Type.TIMESTAMP : type);
  }

  /** Beyond the usual conversions, a BOOLEAN meets an integer as 0 or 1. */
  private static Optional<Type> meet(Type a, Type b) {
    if (a.equals(Type.BOOLEAN) && b.isInteger()) {
      return Optional.of(b);
    }
    return b.equals(Type.BOOLEAN) && a.isInteger() ? Optional.of(a) : Coercion.commonType(a, b);
  }

  private static CuboidException mismatch(Type a, Type b) {
    return SqlState.TYPE_MISMATCH.error(
        "Cannot compare " + a + " with " + b + "; CAST one of them");
  }

  /** The type of a CASE or of a column of VALUES. A text literal converts to that of the others. */
  public static Type resultType(List<Expr> results, String construct) {
    Type type = Type.NULL;
    boolean hasTextLiteral = false;
    for (Expr result : results) {
      if (result instanceof Expr.Literal && result.type().equals(Type.VARCHAR)) {
        hasTextLiteral = true;
      } else {
        Type before = type;
        type =
            meet(before, result.type())
                .orElseThrow(() -> cannotMix(construct, before, result.type()));
      }
    }
    return hasTextLiteral && type.equals(Type.NULL) ? Type.VARCHAR : type;
  }

  /** The type of a column of a set operation, in which any value meets text as text. */
  public static Type unionType(Type a, Type b) {
    return a.equals(Type.VARCHAR) || b.equals(Type.VARCHAR)
        ? Type.VARCHAR
        : meet(a, b).orElseThrow(() -> cannotMix("A set operation", a, b));
  }

  private static CuboidException cannotMix(String construct, Type a, Type b) {
    return SqlState.TYPE_MISMATCH.error(
        construct + " cannot mix " + a + " with " + b + "; CAST one of them");
  }
}
