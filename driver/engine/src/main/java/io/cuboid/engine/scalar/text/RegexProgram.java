package io.cuboid.engine.scalar.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compiles a regular expression's tree to the instructions that a {@link Backtracker} runs. */
final class RegexProgram {
  private final List<Instruction> instructions = new ArrayList<>();

  enum Kind {
    /** Takes its {@code literal}. */
    LITERAL,
    /** Takes from {@code min} to {@code max} of its {@code characters}, as many as will do. */
    RUN,
    /** Goes on at {@code next}, and if that fails at {@code otherwise}. */
    SPLIT,
    JUMP,
    /** Notes the position in a {@code slot}: twice a group's number, plus one for its end. */
    SAVE,
    ANCHOR,
    MATCH
  }

  /** One class for all kinds, which keeps the matching loop free of casts and virtual calls. */
  static final class Instruction {
    final Kind kind;
    int next;
    int otherwise;
    int slot;
    int min;
    int max;
    byte[] literal = {};
    @Nullable CharacterSet characters;
    RegexNode.Anchor anchor = RegexNode.Anchor.TEXT_START;

    /** The bytes with which a match from here can go on. Missing if it may need none. */
    boolean @Nullable [] firstBytes;

    private Instruction(Kind kind, int next) {
      this.kind = kind;
      this.next = next;
    }

    CharacterSet characters() {
      return Objects.requireNonNull(characters);
    }
  }

  private RegexProgram() {}

  /** The instructions, or null if repeats make them too many to analyse quickly. */
  static Instruction @Nullable [] compile(RegexNode tree) {
    RegexProgram program = new RegexProgram();
    program.emit(new RegexNode.Group(0, tree));
    program.add(Kind.MATCH);
    Instruction[] all = program.instructions.toArray(Instruction[]::new);
    if (all.length > 1_000) {
      return null;
    }
    all[0].firstBytes = firstBytes(all, 0);
    for (Instruction instruction : all) {
      if (instruction.kind == Kind.RUN) {
        all[instruction.next].firstBytes = firstBytes(all, instruction.next);
      }
    }
    return all;
  }

  private void emit(RegexNode node) {
    if (node instanceof RegexNode.Literal literal) {
      emitLiteral(Character.toString(literal.character()));
    } else if (node instanceof RegexNode.AnyOf any) {
      emitRun(any.characters(), 1, 1);
    } else if (node instanceof RegexNode.Anchor anchor) {
      add(Kind.ANCHOR).anchor = anchor;
    } else if (node instanceof RegexNode.Sequence sequence) {
      emitSequence(sequence.parts());
    } else if (node instanceof RegexNode.Group group) {
      add(Kind.SAVE).slot = 2 * group.number();
      emit(group.body());
      add(Kind.SAVE).slot = 2 * group.number() + 1;
    } else if (node instanceof RegexNode.Either either) {
      Instruction split = add(Kind.SPLIT);
      emit(either.first());
      Instruction jump = add(Kind.JUMP);
      split.otherwise = instructions.size();
      emit(either.second());
      jump.next = instructions.size();
    } else if (node instanceof RegexNode.Repeat repeat) {
      emitRepeat(repeat);
    }
  }

  private void emitSequence(List<RegexNode> parts) {
    StringBuilder literals = new StringBuilder();
    for (RegexNode part : parts) {
      if (part instanceof RegexNode.Literal literal) {
        literals.appendCodePoint(literal.character());
      } else {
        emitLiteral(literals.toString());
        literals.setLength(0);
        emit(part);
      }
    }
    emitLiteral(literals.toString());
  }

  private void emitLiteral(String text) {
    if (!text.isEmpty()) {
      add(Kind.LITERAL).literal = text.getBytes(UTF_8);
    }
  }

  private void emitRun(CharacterSet characters, int min, int max) {
    Instruction run = add(Kind.RUN);
    run.characters = characters;
    run.min = min;
    run.max = max;
  }

  private void emitRepeat(RegexNode.Repeat repeat) {
    if (repeat.greedy() && repeat.body() instanceof RegexNode.AnyOf any) {
      emitRun(any.characters(), repeat.min(), repeat.max());
      return;
    }
    for (int i = 0; i < repeat.min(); i++) {
      emit(repeat.body());
    }
    boolean loops = repeat.max() == RegexNode.UNBOUNDED;
    int first = instructions.size();
    List<Instruction> splits = new ArrayList<>();
    for (int i = loops ? 1 : repeat.max() - repeat.min(); i > 0; i--) {
      splits.add(add(Kind.SPLIT));
      emit(repeat.body());
    }
    if (loops) {
      add(Kind.JUMP).next = first;
    }
    for (Instruction split : splits) {
      split.otherwise = repeat.greedy() ? instructions.size() : split.next;
      split.next = repeat.greedy() ? split.next : instructions.size();
    }
  }

  private Instruction add(Kind kind) {
    Instruction instruction = new Instruction(kind, instructions.size() + 1);
    instructions.add(instruction);
    return instruction;
  }

  private static boolean @Nullable [] firstBytes(Instruction[] all, int from) {
    BitSet first = new BitSet();
    BitSet seen = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(List.of(from));
    while (!open.isEmpty()) {
      int position = open.pop();
      if (seen.get(position)) {
        continue;
      }
      seen.set(position);
      Instruction instruction = all[position];
      switch (instruction.kind) {
        case MATCH -> {
          return null;
        }
        case LITERAL -> first.set(instruction.literal[0] & 0xFF);
        case RUN -> instruction.characters().addFirstBytes(first);
        case SPLIT -> open.push(instruction.otherwise);
        case JUMP, SAVE, ANCHOR -> {}
      }
      if (instruction.kind != Kind.LITERAL && instruction.min == 0) {
        open.push(instruction.next);
      }
    }
    boolean[] bytes = new boolean[256];
    first.stream().forEach(unit -> bytes[unit] = true);
    return bytes;
  }
}
