package io.cuboid.engine.scalar.text;

import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;

/**
 * Kernels that cut their first argument wherever the second occurs, from the left and without
 * overlaps, straight on its bytes.
 */
public final class Delimiters {
  private Delimiters() {}

  /** The n-th part, from the end if n is negative. An empty delimiter parts the characters. */
  public static void part(KernelArguments in, KernelOutput out) {
    KernelOperand text = in.operand(0);
    int row = in.row();
    long n = in.asLong(2);
    int width = width(in);
    long before = n >= 0 ? n - 1 : n + (width == 0 ? Substrings.length(text, row) : count(in) + 1);
    if (before < 0) {
      return;
    }
    int end = text.end(row);
    int start =
        width == 0 ? Utf8.forward(text.data(), text.start(row), end, before) : after(in, before);
    if (start >= 0) {
      int stop = width == 0 ? Utf8.forward(text.data(), start, end, 1) : find(in, start);
      out.append(row, text.data(), start, stop < 0 ? end : stop);
    }
  }

  /** The first n parts with the delimiters between them, or the last if n is negative. */
  public static void parts(KernelArguments in, KernelOutput out) {
    KernelOperand text = in.operand(0);
    int row = in.row();
    long n = in.asLong(2);
    if (n == 0 || width(in) == 0) {
      return;
    }
    if (n < 0) {
      out.append(row, text.data(), after(in, n + count(in) + 1), text.end(row));
    } else {
      int next = after(in, n);
      out.append(row, text.data(), text.start(row), next < 0 ? text.end(row) : next - width(in));
    }
  }

  /** The text with the third argument in place of each delimiter. */
  public static void replace(KernelArguments in, KernelOutput out) {
    KernelOperand text = in.operand(0);
    int row = in.row();
    int width = width(in);
    int copied = text.start(row);
    for (int at; width > 0 && (at = find(in, copied)) >= 0; copied = at + width) {
      out.append(row, text.data(), copied, at);
      out.copy(row, in.operand(2));
    }
    out.append(row, text.data(), copied, text.end(row));
  }

  private static int count(KernelArguments in) {
    int count = 0;
    for (int at = find(in, in.operand(0).start(in.row())); at >= 0; at = find(in, at + width(in))) {
      count++;
    }
    return count;
  }

  /** The position after so many delimiters, or -1 if there are fewer. */
  private static int after(KernelArguments in, long delimiters) {
    int at = in.operand(0).start(in.row());
    for (long left = delimiters; left > 0; left--) {
      int found = find(in, at);
      if (found < 0) {
        return -1;
      }
      at = found + width(in);
    }
    return at;
  }

  private static int find(KernelArguments in, int from) {
    KernelOperand text = in.operand(0);
    KernelOperand delimiter = in.operand(1);
    int row = in.row();
    return Utf8.indexOf(
        text.data(),
        from,
        text.end(row),
        delimiter.data(),
        delimiter.start(row),
        delimiter.end(row));
  }

  private static int width(KernelArguments in) {
    return in.operand(1).end(in.row()) - in.operand(1).start(in.row());
  }
}
