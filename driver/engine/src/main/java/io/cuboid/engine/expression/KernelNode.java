package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.time.ZoneId;
import java.util.List;

/** A kernel applied to its operands: a call, a cast or a comparison. */
final class KernelNode extends ExprNode {
  private final Kernel kernel;
  private final List<ExprNode> operands;
  private final KernelArguments arguments;
  private final KernelOutput output;

  KernelNode(
      String name,
      Kernel kernel,
      List<ExprNode> operands,
      Type type,
      Cancellation cancellation,
      ZoneId zone) {
    super(type);
    this.kernel = kernel;
    this.operands = operands;
    this.arguments =
        new KernelArguments(
            name, operands.stream().map(ExprNode::type).toList(), cancellation, zone);
    this.output = new KernelOutput(type);
  }

  @Override
  Vector evaluate(Batch batch, long[] skipped) {
    output.begin(batch.size(), skipped);
    if (!skipsAll(skipped, batch.size())) {
      for (int index = 0; index < operands.size(); index++) {
        KernelOperand argument = arguments.operand(index);
        argument.load(operands.get(index).evaluate(batch, skipped));
        if (!kernel.seesNulls()) {
          output.inheritNulls(argument);
        }
      }
      kernel.compute(arguments, output);
    }
    return output.finish();
  }
}
