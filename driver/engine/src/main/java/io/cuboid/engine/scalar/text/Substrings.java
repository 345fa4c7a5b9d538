package io.cuboid.engine.scalar.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;

/** Kernels that pick a part of their first argument, straight from its bytes. */
public final class Substrings {
  private Substrings() {}

  /** A negative start counts from the end, and a negative length takes what comes before it. */
  public static void substring(KernelArguments in, KernelOutput out) {
    KernelOperand text = in.operand(0);
    long position = bounded(in.asLong(1));
    long length = bounded(in.asLong(2, Long.MAX_VALUE));
    long first = position >= 0 ? position - 1 : length(text, in.row()) + position;
    long last = in.count() == 2 ? Long.MAX_VALUE : first + length;
    characters(in, out, Math.min(first, last), Math.max(first, last));
  }

  public static void left(KernelArguments in, KernelOutput out) {
    long count = in.asLong(1);
    characters(in, out, 0, count >= 0 ? count : length(in.operand(0), in.row()) + count);
  }

  public static void right(KernelArguments in, KernelOutput out) {
    long count = bounded(in.asLong(1));
    characters(
        in, out, count >= 0 ? length(in.operand(0), in.row()) - count : -count, Long.MAX_VALUE);
  }

  /** Removes from either end the characters of the second argument, or else spaces. */
  public static Kernel trim(boolean leading, boolean trailing) {
    return Kernel.eachRow(
        (in, out) -> {
          KernelOperand text = in.operand(0);
          byte[] data = text.data();
          int start = text.start(in.row());
          int end = text.end(in.row());
          while (leading
              && start < end
              && isTrimmed(in, start, Utf8.forward(data, start, end, 1))) {
            start = Utf8.forward(data, start, end, 1);
          }
          while (trailing
              && start < end
              && isTrimmed(in, Utf8.backward(data, start, end, 1), end)) {
            end = Utf8.backward(data, start, end, 1);
          }
          out.append(in.row(), data, start, end);
        });
  }

  private static boolean isTrimmed(KernelArguments in, int start, int end) {
    byte[] data = in.operand(0).data();
    if (in.count() > 1) {
      KernelOperand set = in.operand(1);
      return Utf8.indexOf(set.data(), set.start(in.row()), set.end(in.row()), data, start, end)
          >= 0;
    }
    return end - start == 1
        ? data[start] == ' '
        : Character.getType(new String(data, start, end - start, UTF_8).codePointAt(0))
            == Character.SPACE_SEPARATOR;
  }

  public static int length(KernelOperand text, int row) {
    return Utf8.length(text.data(), text.start(row), text.end(row));
  }

  /** The position of a needle in a text at or after a position, counted from 1, or else 0. */
  public static long position(KernelOperand text, KernelOperand needle, int row, long from) {
    byte[] data = text.data();
    int start = text.start(row);
    int end = text.end(row);
    int at = Utf8.forward(data, start, end, from - 1);
    int found = Utf8.indexOf(data, at, end, needle.data(), needle.start(row), needle.end(row));
    long position = found < 0 ? 0 : Utf8.length(data, start, found) + 1;
    return from < 1 || position < from ? 0 : position;
  }

  /**
   * Takes the characters from {@code first} up to {@code last}, counted from 0, where they exist.
   */
  private static void characters(KernelArguments in, KernelOutput out, long first, long last) {
    KernelOperand text = in.operand(0);
    int row = in.row();
    int start = Utf8.forward(text.data(), text.start(row), text.end(row), first);
    int end = Utf8.forward(text.data(), start, text.end(row), last - Math.max(first, 0));
    out.append(row, text.data(), start, end);
  }

  /**
   * Clamps a count to a value far past the end of any text, so that adding to it cannot overflow.
   */
  private static long bounded(long count) {
    return Math.max(-(1L << 60), Math.min(count, 1L << 60));
  }
}
