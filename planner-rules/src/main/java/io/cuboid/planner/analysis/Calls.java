package io.cuboid.planner.analysis;

import io.cuboid.planner.binding.CallResolver;
import io.cuboid.planner.binding.Form;
import io.cuboid.planner.binding.Term;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Makes the calls of one query, such that equal calls look equal to Calcite. */
final class Calls {
  private final CallResolver binder;
  private final Map<List<Object>, SqlOperator> operators = new HashMap<>();
  private int count;

  Calls(CallResolver binder) {
    this.binder = binder;
  }

  /** Gathers the operands of one call that are computed from a row. */
  static final class Inputs {
    private final List<Value.Computed> values = new ArrayList<>();

    /** How the call's form refers to an operand. */
    Term add(Value operand) {
      if (!(operand instanceof Value.Computed computed)) {
        return ((Value.Constant) operand).term();
      }
      values.add(computed);
      return new Term.Known(reference(values.size() - 1));
    }

    Expr reference(int input) {
      return new Expr.ColumnRef(input, values.get(input).type());
    }

    boolean contain(Value.Content content) {
      return values.stream().anyMatch(value -> value.contents().contains(content));
    }

    /** The terms of an expression over these inputs, which may mention one several times. */
    private long sizeOf(Expr expression) {
      long size =
          expression instanceof Expr.ColumnRef input && !values.isEmpty()
              ? values.get(input.index()).size()
              : 1;
      for (Expr operand : expression.operands()) {
        size += sizeOf(operand);
      }
      return size;
    }
  }

  Value scalar(String function, List<Value> operands, SqlParserPos position) {
    Inputs inputs = new Inputs();
    List<Term> terms = operands.stream().map(inputs::add).toList();
    Term term = Positions.at(position, () -> binder.call(function, terms));
    Expr bound = Positions.at(position, () -> binder.value(term));
    long size = inputs.sizeOf(bound);
    if (size > Limits.TERMS) {
      throw Limits.tooManyTerms(position);
    }
    return inputs.values.isEmpty()
        ? new Value.Constant(term, bound.type())
        : of(new Form.Scalar(term), bound.type(), inputs, size, position);
  }

  /** The value as a node, even if it is a constant. */
  Value.Computed computed(Value value, SqlParserPos position) {
    return value instanceof Value.Constant constant
        ? of(new Form.Scalar(constant.term()), constant.type(), new Inputs(), position)
        : (Value.Computed) value;
  }

  Value.Computed of(Form form, Type type, Inputs inputs, SqlParserPos position) {
    return of(
        form,
        type,
        inputs,
        1 + inputs.values.stream().mapToLong(Value.Computed::size).sum(),
        position);
  }

  private Value.Computed of(Form form, Type type, Inputs inputs, long size, SqlParserPos position) {
    int depth = 1 + inputs.values.stream().mapToInt(Value.Computed::depth).max().orElse(0);
    if (depth > Limits.NESTING) {
      throw Limits.tooDeep(position);
    }
    Set<Value.Content> contents = EnumSet.noneOf(Value.Content.class);
    inputs.values.forEach(input -> contents.addAll(input.contents()));
    if (form instanceof Form.Aggregate || form instanceof Form.GroupingSet) {
      contents.add(Value.Content.AGGREGATE);
    } else if (form instanceof Form.Window) {
      contents.add(Value.Content.WINDOW);
    } else if (form instanceof Form.Outer) {
      contents.add(Value.Content.OUTER_COLUMN);
    }
    // Two calls of random() are two values.
    boolean repeatable =
        !(form instanceof Form.Scalar scalar && scalar.value() instanceof Term.Known known)
            || known.expression().isDeterministic();
    SqlOperator operator =
        repeatable
            ? operators.computeIfAbsent(List.of(form, type), key -> operator(form, type))
            : operator(form, type);
    return new Value.Computed(
        operator.createCall(position, inputs.values.stream().map(Value.Computed::node).toList()),
        type,
        contents,
        depth,
        size);
  }

  /** Calcite compares operators by name, ignoring case, so each is named by a number. */
  private SqlOperator operator(Form form, Type type) {
    String name = "$" + count++;
    return form instanceof Form.Aggregate aggregate
        ? new Opaque.Aggregate(name, aggregate, type)
        : new Opaque.Call(name, form, type);
  }
}
