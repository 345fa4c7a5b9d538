package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.NEVER_FAILS;
import static io.cuboid.spi.expr.FunctionMetadata.Property.STRICT;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.text.CaseMapping;
import io.cuboid.engine.scalar.text.LikePattern;
import io.cuboid.engine.scalar.text.Regex;
import io.cuboid.spi.type.Type;
import java.util.function.IntUnaryOperator;

/** LIKE and regular expressions. */
final class PatternFunctions {
  private static final String LIKE = "text VARCHAR, pattern VARCHAR, [escape VARCHAR]";
  private static final String REGEX = "text VARCHAR, pattern VARCHAR, [options VARCHAR]";

  private PatternFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Patterns");
    family
        .define(
            "like",
            "Written `text LIKE pattern [ESCAPE escape]`: `%` matches any text and `_` one character.")
        .with(NEVER_FAILS, STRICT)
        .form(LIKE, Type.BOOLEAN, Kernel.ofBoolean(PatternFunctions::like));
    family
        .define("ilike", "Written `text ILIKE pattern`: the same, ignoring case.")
        .with(NEVER_FAILS, STRICT)
        .form(LIKE, Type.BOOLEAN, Kernel.ofBoolean(PatternFunctions::likeIgnoringCase));
    family
        .define(
            "regexp_matches regexp_like regexp rlike",
            "Whether a regular expression matches anywhere in the text.")
        .form(
            REGEX,
            Type.BOOLEAN,
            Kernel.ofBoolean(in -> regex(in, 2).occursIn(in.operand(0), in.row())));
    family
        .define("regexp_full_match", "Whether a regular expression matches the whole text.")
        .form(
            REGEX,
            Type.BOOLEAN,
            Kernel.ofBoolean(in -> regex(in, 2).matchesAll(in.operand(0), in.row())));
    family
        .define("regexp_count", "How many times a regular expression matches.")
        .form(REGEX, Type.BIGINT, Kernel.ofLong(in -> regex(in, 2).count(in.operand(0), in.row())));
    family
        .define("regexp_instr", "Where the first match begins, or 0.")
        .form(
            REGEX,
            Type.BIGINT,
            Kernel.ofLong(in -> regex(in, 2).position(in.operand(0), in.row())));
    family
        .define("regexp_substr", "The first match, or NULL.")
        .form(
            REGEX,
            Type.VARCHAR,
            Kernel.eachRow(
                (in, out) -> {
                  if (!regex(in, 2).extract(in.operand(0), in.row(), 0, out)) {
                    out.setNull(in.row());
                  }
                }));
    family
        .define("regexp_extract", "The first match, or one of its groups, or else empty text.")
        .form(
            "text VARCHAR, pattern VARCHAR, [group INTEGER], [options VARCHAR]",
            Type.VARCHAR,
            Kernel.eachRow(
                (in, out) -> regex(in, 3).extract(in.operand(0), in.row(), in.asLong(2, 0), out)));
    family
        .define(
            "regexp_replace",
            "Replaces the first match, or all with the option `g`. `\\1` stands for a group.")
        .form(
            "text VARCHAR, pattern VARCHAR, replacement VARCHAR, [options VARCHAR]",
            Type.VARCHAR,
            Kernel.eachRow(
                (in, out) -> regex(in, 3).replace(in.operand(0), in.row(), in.operand(2), out)));
    return family;
  }

  private static Regex regex(KernelArguments in, int options) {
    return in.prepared(
        1,
        in.text(options, ""),
        (pattern, letters) -> new Regex(pattern, letters, in.cancellation()));
  }

  private static boolean like(KernelArguments in) {
    LikePattern like =
        in.prepared(
            1,
            in.text(2, ""),
            (pattern, escape) -> new LikePattern(pattern, escape, IntUnaryOperator.identity()));
    KernelOperand text = in.operand(0);
    return like.matches(text.data(), text.start(in.row()), text.end(in.row()));
  }

  private static boolean likeIgnoringCase(KernelArguments in) {
    LikePattern like =
        in.prepared(
            1,
            in.text(2, ""),
            (pattern, escape) -> new LikePattern(pattern, escape, CaseMapping.LOWER::map));
    KernelOperand text = in.operand(0);
    int start = text.start(in.row());
    int end = text.end(in.row());
    byte[] lower = in.scratch(CaseMapping.maxLength(end - start));
    return like.matches(lower, 0, CaseMapping.LOWER.map(text.data(), start, end, lower));
  }
}
