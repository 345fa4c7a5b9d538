package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.ScalarFunctions;
import io.cuboid.engine.scalar.cast.Casts;
import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns expressions into trees of vectorized nodes. Safe for any number of threads. */
public final class ExpressionCompiler implements Evaluator {
  /** The most results for dictionary values that one expression may cache, over all its nodes. */
  static final long MAX_KEPT_VALUES = 1 << 23;

  private final ScalarFunctions functions;

  /** Every thread of a query compiles the same list, and all share one set while the plan lives. */
  private final Map<List<Expr.Literal>, InList> inLists;

  private final Cancellation cancellation;
  private final ZoneId zone;

  /**
   * What a node needs to know of its tree.
   *
   * @param nodes how many the whole tree has
   * @param wrapped whether it lies under a {@link DictionaryNode}, which passes its one column as
   *     column 0
   */
  private record Scope(long nodes, boolean wrapped) {}

  public ExpressionCompiler() {
    this(new ScalarFunctions());
  }

  public ExpressionCompiler(ScalarFunctions functions) {
    this(
        functions,
        Collections.synchronizedMap(new WeakHashMap<>()),
        new Cancellation(),
        ZoneOffset.UTC);
  }

  private ExpressionCompiler(
      ScalarFunctions functions,
      Map<List<Expr.Literal>, InList> inLists,
      Cancellation cancellation,
      ZoneId zone) {
    this.functions = functions;
    this.inLists = inLists;
    this.cancellation = cancellation;
    this.zone = zone;
  }

  @Override
  public Evaluator cancelledBy(Cancellation next) {
    return new ExpressionCompiler(functions, inLists, next, zone);
  }

  @Override
  public Evaluator in(ZoneId other) {
    return new ExpressionCompiler(functions, inLists, cancellation, other);
  }

  @Override
  public CompiledExpr compile(Expr expression) {
    long nodes = size(expression);
    ExprNode root = node(expression, new Scope(nodes, false));
    // These return a dictionary vector, which slicing would flatten.
    boolean coded =
        root instanceof ColumnNode
            || root instanceof ConstantNode
            || root instanceof DictionaryNode;
    return new CompiledTree(coded ? root : new SlicingNode(root, nodes, expression.references()));
  }

  /**
   * Compiles an expression. The largest parts that read no column, or just one, are wrapped so that
   * they are not computed for each row.
   */
  private ExprNode node(Expr expression, Scope scope) {
    Type type = expression.type();
    if (expression instanceof Expr.ColumnRef column) {
      return new ColumnNode(scope.wrapped() ? 0 : column.index(), type);
    }
    if (expression instanceof Expr.Literal literal) {
      return new ConstantNode(type, () -> ConstantNode.vectorOf(type, List.of(literal)));
    }
    BitSet columns = expression.references();
    if (columns.isEmpty() && expression.isDeterministic()) {
      return new ConstantNode(
          type,
          () -> form(expression, scope).evaluate(new Batch(List.of(), 1), new long[1]).flatten());
    }
    if (!scope.wrapped() && columns.cardinality() == 1 && expression.isDeterministic()) {
      long nodes = size(expression);
      Scope inner = new Scope(nodes, true);
      BitSet first = BitSet.valueOf(new long[] {1});
      return new DictionaryNode(
          columns.nextSetBit(0),
          () -> new SlicingNode(form(expression, inner), nodes, first),
          MAX_KEPT_VALUES * nodes / scope.nodes(),
          type);
    }
    return form(expression, scope);
  }

  private static long size(Expr expression) {
    long nodes = 1;
    for (Expr operand : expression.operands()) {
      nodes += size(operand);
    }
    return nodes;
  }

  private ExprNode form(Expr expression, Scope scope) {
    Type type = expression.type();
    List<ExprNode> operands = new ArrayList<>();
    for (Expr operand : expression.operands()) {
      operands.add(node(operand, scope));
    }
    if (expression instanceof Expr.And || expression instanceof Expr.Or) {
      return new LogicNode(expression instanceof Expr.And, operands);
    }
    if (expression instanceof Expr.Case choice) {
      int split = choice.conditions().size();
      List<ExprNode> results = operands.subList(split, operands.size());
      return new CaseNode(operands.subList(0, split), results, literalResults(choice), type);
    }
    if (expression instanceof Expr.Call call) {
      return call.function().equals(ScalarFunctions.COALESCE)
          ? new CoalesceNode(operands, type)
          : new KernelNode(
              call.function(), functions.kernel(call), operands, type, cancellation, zone);
    }
    return new KernelNode("operator", kernel(expression), operands, type, cancellation, zone);
  }

  private Kernel kernel(Expr expression) {
    if (expression instanceof Expr.Compare compare) {
      return Predicates.comparing(compare.comparison());
    }
    if (expression instanceof Expr.Cast cast) {
      return Casts.kernel(cast.operand().type(), cast.type(), zone);
    }
    if (expression instanceof Expr.In in) {
      Type type = in.operand().type();
      return inLists.computeIfAbsent(
          in.values(), values -> new InList(ConstantNode.vectorOf(type, values)));
    }
    return expression instanceof Expr.Not ? Predicates.NOT : Predicates.IS_NULL;
  }

  private static @Nullable FlatVector literalResults(Expr.Case choice) {
    List<Expr> results =
        Stream.concat(choice.results().stream(), Stream.of(choice.otherwise())).toList();
    return results.stream().allMatch(Expr.Literal.class::isInstance)
        ? ConstantNode.vectorOf(
            choice.type(), results.stream().map(Expr.Literal.class::cast).toList())
        : null;
  }
}
