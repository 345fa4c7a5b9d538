package io.cuboid.engine.scalar.kernel;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A call's arguments for one batch, with a cursor for the kernels that go row by row. */
public final class KernelArguments {
  private final String function;
  private final KernelOperand[] operands;
  private final Cancellation cancellation;
  private final ZoneId zone;
  private String preparedText = "";
  private String preparedOptions = "";
  private @Nullable Object prepared;
  private byte[] scratch = {};
  private int row;

  public KernelArguments(
      String function, List<Type> types, Cancellation cancellation, ZoneId zone) {
    this.zone = zone;
    this.cancellation = cancellation;
    this.function = function;
    this.operands = types.stream().map(KernelOperand::new).toArray(KernelOperand[]::new);
  }

  public int count() {
    return operands.length;
  }

  public KernelOperand operand(int index) {
    return operands[index];
  }

  public int row() {
    return row;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** The zone whose clocks a timestamp shows. */
  public ZoneId zone() {
    return zone;
  }

  /** Moves the cursor, unless the statement was cancelled: rows of long text can be slow. */
  void moveTo(int next) {
    cancellation.check();
    row = next;
  }

  public boolean isNull(int index) {
    return operands[index].isNull(row);
  }

  /** An argument in the LONG layout: an integer, or the days or microseconds of a date or time. */
  public long asLong(int index) {
    return operands[index].longs()[row];
  }

  /** Returns {@code absent} if the call left this argument out. */
  public long asLong(int index, long absent) {
    return index < operands.length ? asLong(index) : absent;
  }

  public double asDouble(int index) {
    return operands[index].doubles()[row];
  }

  public BigDecimal decimal(int index) {
    return operands[index].decimal(row);
  }

  public String text(int index) {
    return operands[index].text(row);
  }

  /** Returns {@code absent} if the call left this argument out. */
  public String text(int index, String absent) {
    return index < operands.length ? text(index) : absent;
  }

  /** An array of at least so many bytes, for a kernel to use until it next asks for one. */
  public byte[] scratch(int length) {
    if (scratch.length < length) {
      scratch = new byte[Math.max(length, 2 * scratch.length)];
    }
    return scratch;
  }

  public byte[] bytes(int index) {
    KernelOperand operand = operands[index];
    return Arrays.copyOfRange(operand.data(), operand.start(row), operand.end(row));
  }

  /**
   * What {@code parser} makes of a text argument, such as a compiled pattern, cached while rows
   * repeat the text.
   */
  public <T> T prepared(int index, Function<String, T> parser) {
    return prepared(index, "", (text, options) -> parser.apply(text));
  }

  /** The same for a pattern that comes with options. */
  @SuppressWarnings(
      "unchecked") // A call has one kernel, and a kernel one parser, so the cached value has this
  // type.
  public <T> T prepared(int index, String options, BiFunction<String, String, T> parser) {
    String text = text(index);
    if (prepared == null || !text.equals(preparedText) || !options.equals(preparedOptions)) {
      prepared = Objects.requireNonNull(parser.apply(text, options));
      preparedText = text;
      preparedOptions = options;
    }
    return (T) prepared;
  }

  /** An error that shows the call with the current row's values, followed by {@code problem}. */
  public CuboidException error(SqlState state, String problem) {
    List<String> values = Arrays.stream(operands).map(operand -> operand.show(row)).toList();
    String call =
        Character.isLetter(function.charAt(0))
            ? function + "(" + String.join(", ", values) + ")"
            : String.join(" " + function + " ", values);
    return state.error(call + " " + problem);
  }
}
