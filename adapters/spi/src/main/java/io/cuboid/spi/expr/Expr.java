package io.cuboid.spi.expr;

import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value computed from one row. Every conversion is spelt out as a {@link Cast}: the sides of a
 * comparison have one type, and so have the results of a CASE. Logic is SQL's, with three values.
 */
public sealed interface Expr {
  Type type();

  /** The direct operands. */
  List<Expr> operands();

  /** This expression with each direct operand replaced. */
  Expr mapOperands(UnaryOperator<Expr> change);

  /** This expression and all below it. */
  default Stream<Expr> walk() {
    return Stream.concat(Stream.of(this), operands().stream().flatMap(Expr::walk));
  }

  /** The input columns that this reads. */
  default BitSet references() {
    BitSet references = new BitSet();
    if (this instanceof ColumnRef column) {
      references.set(column.index());
    }
    operands().forEach(operand -> references.or(operand.references()));
    return references;
  }

  /** This expression with each input column replaced, by its position. */
  default Expr substitute(IntFunction<Expr> replacement) {
    return this instanceof ColumnRef column
        ? replacement.apply(column.index())
        : mapOperands(operand -> operand.substitute(replacement));
  }

  /** This expression with each input column at a new position. */
  default Expr renumber(IntUnaryOperator position) {
    return this instanceof ColumnRef column
        ? new ColumnRef(position.applyAsInt(column.index()), column.type())
        : mapOperands(operand -> operand.renumber(position));
  }

  /** Whether equal inputs always give equal results. */
  default boolean isDeterministic() {
    return operands().stream().allMatch(Expr::isDeterministic);
  }

  /** The conditions that must all hold for this one to. */
  default List<Expr> conjuncts() {
    return this instanceof And and
        ? and.operands().stream().flatMap(operand -> operand.conjuncts().stream()).toList()
        : List.of(this);
  }

  /** This expression, cast unless it has the type already. */
  default Expr as(Type target) {
    return type().equals(target) ? this : new Cast(this, target);
  }

  /** A reference to each column of an input of these types. */
  static List<Expr> columnsOf(List<Type> types) {
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(index -> new ColumnRef(index, types.get(index)))
        .toList();
  }

  /** The AND of any number of conditions. */
  static Expr allOf(List<Expr> conditions) {
    return switch (conditions.size()) {
      case 0 -> Literal.TRUE;
      case 1 -> conditions.get(0);
      default -> new And(conditions);
    };
  }

  private static List<Expr> map(List<Expr> expressions, UnaryOperator<Expr> change) {
    return expressions.stream().map(change).toList();
  }

  /** An expression without operands. */
  sealed interface Leaf extends Expr {
    @Override
    default List<Expr> operands() {
      return List.of();
    }

    @Override
    default Expr mapOperands(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /** One of the binder's own, such as a parameter. No rule, source or operator meets one. */
  non-sealed interface Unresolved extends Expr {
    @Override
    default List<Expr> operands() {
      return List.of();
    }

    @Override
    default Expr mapOperands(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /** An expression whose form makes it BOOLEAN. */
  sealed interface Condition extends Expr {
    @Override
    default Type type() {
      return Type.BOOLEAN;
    }
  }

  /** A column of the input, by position. */
  record ColumnRef(int index, Type type) implements Leaf {}

  /** A constant, as {@link io.cuboid.spi.type.Values} describes it. */
  record Literal(@Nullable Object value, Type type) implements Leaf {
    public static final Literal TRUE = new Literal(true, Type.BOOLEAN);
    public static final Literal FALSE = new Literal(false, Type.BOOLEAN);

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Literal that
          && type.equals(that.type)
          && Objects.deepEquals(value, that.value);
    }

    @Override
    public int hashCode() {
      return Arrays.deepHashCode(new Object[] {value, type});
    }
  }

  /** A call of a function of the engine's table. */
  record Call(FunctionMetadata metadata, List<Expr> operands, Type type) implements Expr {
    public Call {
      operands = List.copyOf(operands);
    }

    /** A call of a function that has no other property, such as a placeholder of the planner's. */
    public Call(String function, List<Expr> operands, Type type, boolean deterministic) {
      this(
          deterministic
              ? FunctionMetadata.of(function)
              : FunctionMetadata.of(function, Property.NONDETERMINISTIC),
          operands,
          type);
    }

    public String function() {
      return metadata.name();
    }

    public boolean has(Property property) {
      return metadata.has(property);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new Call(metadata, map(operands, change), type);
    }

    @Override
    public boolean isDeterministic() {
      return !has(Property.NONDETERMINISTIC) && Expr.super.isDeterministic();
    }
  }

  /** A conversion. A value that does not convert is an error. */
  record Cast(Expr operand, Type type) implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new Cast(change.apply(operand), type);
    }
  }

  /** The result of the first true condition. A row evaluates only the branches that it reaches. */
  record Case(List<Expr> conditions, List<Expr> results, Expr otherwise) implements Expr {
    public Case {
      conditions = List.copyOf(conditions);
      results = List.copyOf(results);
    }

    @Override
    public Type type() {
      return otherwise.type();
    }

    @Override
    public List<Expr> operands() {
      List<Expr> operands = new ArrayList<>(conditions);
      operands.addAll(results);
      operands.add(otherwise);
      return operands;
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new Case(map(conditions, change), map(results, change), change.apply(otherwise));
    }
  }

  /** A comparison of two values of one type. */
  record Compare(Comparison comparison, Expr left, Expr right) implements Condition {
    @Override
    public List<Expr> operands() {
      return List.of(left, right);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new Compare(comparison, change.apply(left), change.apply(right));
    }
  }

  /** Membership in a list, however long, of constants of the operand's type. One may be NULL. */
  record In(Expr operand, List<Literal> values) implements Condition {
    public In {
      values = List.copyOf(values);
    }

    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new In(change.apply(operand), values);
    }
  }

  /** Whether a value is NULL. */
  record IsNull(Expr operand) implements Condition {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new IsNull(change.apply(operand));
    }
  }

  /** Negation. */
  record Not(Expr operand) implements Condition {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new Not(change.apply(operand));
    }
  }

  /** Conjunction. An operand raises no error for a row that an earlier one made false. */
  record And(List<Expr> operands) implements Condition {
    public And {
      operands = List.copyOf(operands);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new And(map(operands, change));
    }
  }

  /** Disjunction. An operand raises no error for a row that an earlier one made true. */
  record Or(List<Expr> operands) implements Condition {
    public Or {
      operands = List.copyOf(operands);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new Or(map(operands, change));
    }
  }
}
