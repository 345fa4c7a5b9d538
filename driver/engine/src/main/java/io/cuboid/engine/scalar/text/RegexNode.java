package io.cuboid.engine.scalar.text;

import java.util.List;

/** A part of a parsed regular expression. */
sealed interface RegexNode {
  /** As the most repeats: any number. */
  int UNBOUNDED = Integer.MAX_VALUE;

  record Literal(int character) implements RegexNode {}

  record AnyOf(CharacterSet characters) implements RegexNode {}

  record Sequence(List<RegexNode> parts) implements RegexNode {}

  /** The earlier choice is preferred. */
  record Either(RegexNode first, RegexNode second) implements RegexNode {}

  record Group(int number, RegexNode body) implements RegexNode {}

  record Repeat(RegexNode body, int min, int max, boolean greedy) implements RegexNode {}

  /** A condition on a position, which takes no text. */
  enum Anchor implements RegexNode {
    TEXT_START,
    TEXT_END,
    LINE_START,
    LINE_END,
    WORD_BOUNDARY,
    NO_WORD_BOUNDARY;

    boolean holds(byte[] data, int start, int end, int at) {
      return switch (this) {
        case TEXT_START -> at == start;
        case TEXT_END -> at == end;
        case LINE_START -> at == start || data[at - 1] == '\n';
        case LINE_END -> at == end || data[at] == '\n';
        case WORD_BOUNDARY ->
            (at > start && isWord(data[at - 1])) != (at < end && isWord(data[at]));
        case NO_WORD_BOUNDARY -> !WORD_BOUNDARY.holds(data, start, end, at);
      };
    }

    private static boolean isWord(byte unit) {
      return unit == '_' || (unit > 0 && Character.isLetterOrDigit(unit));
    }
  }

  default boolean mayBeEmpty() {
    if (this instanceof Sequence sequence) {
      return sequence.parts().stream().allMatch(RegexNode::mayBeEmpty);
    }
    if (this instanceof Either either) {
      return either.first().mayBeEmpty() || either.second().mayBeEmpty();
    }
    if (this instanceof Repeat repeat) {
      return repeat.min() == 0 || repeat.body().mayBeEmpty();
    }
    return this instanceof Group group ? group.body().mayBeEmpty() : this instanceof Anchor;
  }
}
