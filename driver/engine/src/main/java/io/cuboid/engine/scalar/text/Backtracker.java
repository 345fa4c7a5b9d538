package io.cuboid.engine.scalar.text;

import io.cuboid.engine.scalar.text.RegexProgram.Instruction;
import io.cuboid.engine.scalar.text.RegexProgram.Kind;
import java.util.Arrays;

/**
 * Matches a {@link RegexProgram} on UTF-8 by backtracking, which is quick for nearly all real
 * expressions and texts, but exponential for a few. So it gives up on a text after a number of
 * steps in proportion to its length.
 */
final class Backtracker {
  enum Outcome {
    MATCH,
    NO_MATCH,
    GAVE_UP
  }

  /** About what RE2/J spends on a byte, so that giving up at most doubles a text's time. */
  private static final int STEPS_PER_BYTE = 64;

  /** Keeps the time between checks for a cancel to milliseconds. */
  private static final int MAX_STEPS = 1 << 23;

  /** A choice to come back to takes three: an instruction, a position, and the least position. */
  private static final int MAX_STACK = 3 << 15;

  private final Instruction[] program;

  /** The first instruction that is not a SAVE. */
  private final Instruction leading;

  private final int[] groups;
  private int[] stack = new int[3 * 16];
  private int depth;
  private byte[] data = {};
  private int start;
  private int end;
  private int stepsLeft;

  /** Where to go on after {@link #backtrack}. */
  private int resumeAt;

  /** A match leaves the start and the end of each group in {@code groups}, or -1. */
  Backtracker(Instruction[] program, int[] groups) {
    this.program = program;
    this.groups = groups;
    leading =
        Arrays.stream(program).filter(step -> step.kind != Kind.SAVE).findFirst().orElseThrow();
  }

  void reset(byte[] text, int textStart, int textEnd) {
    data = text;
    start = textStart;
    end = textEnd;
    stepsLeft = (int) Math.min(MAX_STEPS, (end - start + 16L) * STEPS_PER_BYTE);
  }

  Outcome matchAll() {
    Arrays.fill(groups, -1);
    return matchAt(start, true);
  }

  /** Looks for the leftmost match at or after a position. */
  Outcome find(int from) {
    Arrays.fill(groups, -1);
    if (leading.kind == Kind.ANCHOR && leading.anchor == RegexNode.Anchor.TEXT_START) {
      return matchAt(from, false);
    }
    boolean[] first = program[0].firstBytes;
    for (int at = from; ; ) {
      while (first != null && at < end && !first[data[at] & 0xFF]) {
        at++;
      }
      Outcome outcome = matchAt(at, false);
      if (outcome != Outcome.NO_MATCH || at == end) {
        return outcome;
      }
      int next = Utf8.next(data, at, end);
      // A leading run has just tried every place at which a later start within it could end it.
      boolean skips = leading.kind == Kind.RUN && leading.max == RegexNode.UNBOUNDED;
      at = skips ? Math.max(next, leading.characters().span(data, at, end)) : next;
    }
  }

  private Outcome matchAt(int from, boolean toEnd) {
    depth = 0;
    int position = 0;
    for (int at = from; --stepsLeft >= 0 && depth < MAX_STACK; ) {
      Instruction instruction = program[position];
      switch (instruction.kind) {
        case LITERAL -> at = literal(instruction.literal, at);
        case RUN -> at = run(instruction, at);
        case SPLIT -> push(instruction.otherwise, at, at);
        case JUMP -> {}
        case SAVE -> {
          push(~instruction.slot, groups[instruction.slot], 0);
          groups[instruction.slot] = at;
        }
        case ANCHOR -> at = instruction.anchor.holds(data, start, end, at) ? at : -1;
        case MATCH -> {
          if (!toEnd || at == end) {
            return Outcome.MATCH;
          }
          at = -1;
        }
      }
      position = instruction.next;
      if (at < 0) {
        position = backtrack();
        if (position < 0) {
          return Outcome.NO_MATCH;
        }
        at = resumeAt;
      }
    }
    return Outcome.GAVE_UP;
  }

  private int literal(byte[] literal, int at) {
    if (literal.length > end - at) {
      return -1;
    }
    for (int i = 0; i < literal.length; i++) {
      if (data[at + i] != literal[i]) {
        stepsLeft -= i;
        return -1;
      }
    }
    stepsLeft -= literal.length;
    return at + literal.length;
  }

  private int run(Instruction run, int from) {
    CharacterSet characters = run.characters();
    int least = from;
    for (int count = 0; count < run.min; count++) {
      least = characters.step(data, least, end);
      stepsLeft--;
      if (least < 0) {
        return -1;
      }
    }
    int most = least;
    if (run.max == RegexNode.UNBOUNDED) {
      most = characters.span(data, least, end);
    } else {
      for (int count = run.min, next;
          count < run.max && (next = characters.step(data, most, end)) >= 0;
          count++) {
        most = next;
      }
    }
    stepsLeft -= most - least;
    if (most > least) {
      push(run.next, Utf8.backward(data, least, most, 1), least);
    }
    return most;
  }

  /** Takes the latest choice that is left, and returns its instruction, or -1 if none is. */
  private int backtrack() {
    while (depth > 0) {
      depth -= 3;
      int position = stack[depth];
      int at = stack[depth + 1];
      int least = stack[depth + 2];
      if (position < 0) {
        groups[~position] = at;
        continue;
      }
      // A run gives back at once all the characters after which the rest cannot match.
      boolean[] first = program[position].firstBytes;
      while (first != null && at > least && !first[data[at] & 0xFF]) {
        at--;
      }
      if (at > least) {
        push(position, Utf8.backward(data, least, at, 1), least);
      }
      resumeAt = at;
      return position;
    }
    return -1;
  }

  private void push(int position, int at, int least) {
    if (depth == stack.length) {
      stack = Arrays.copyOf(stack, 2 * depth);
    }
    stack[depth] = position;
    stack[depth + 1] = at;
    stack[depth + 2] = least;
    depth += 3;
  }
}
