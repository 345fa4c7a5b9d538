package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.NEVER_FAILS;
import static io.cuboid.spi.expr.FunctionMetadata.Property.STRICT;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.engine.scalar.text.CaseMapping;
import io.cuboid.engine.scalar.text.Delimiters;
import io.cuboid.engine.scalar.text.Substrings;
import io.cuboid.engine.scalar.text.TextEdits;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import java.util.Arrays;

/** Functions of text. Positions and lengths count code points, from 1. */
final class TextFunctions {
  /** Joins the arguments that are not NULL. */
  static final Kernel CONCATENATE =
      Kernel.eachRow(
          (in, out) -> {
            for (int index = 0; index < in.count(); index++) {
              if (!in.isNull(index)) {
                out.copy(in.row(), in.operand(index));
              }
            }
          });

  private static final String TRIM = "text VARCHAR, [characters VARCHAR]";
  private static final String PAD = "text TEXT, length INTEGER, [filler VARCHAR]";

  private TextFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Text");
    defineMeasures(family);
    defineSlices(family);
    defineEdits(family);
    return family;
  }

  private static void defineMeasures(FunctionFamily family) {
    family
        .define(
            "length char_length character_length len",
            "The number of characters, or of bytes in a binary value.")
        .form(
            "text VARCHAR",
            Type.BIGINT,
            Kernel.ofLong(in -> Substrings.length(in.operand(0), in.row())))
        .form("bytes VARBINARY", Type.BIGINT, Kernel.ofLong(in -> bytes(in, 0)));
    family
        .define("octet_length strlen", "The number of bytes; text is UTF-8.")
        .form("text VARCHAR", Type.BIGINT, Kernel.ofLong(in -> bytes(in, 0)))
        .form("bytes VARBINARY", Type.BIGINT, Kernel.ofLong(in -> bytes(in, 0)));
    family
        .define("bit_length", "The number of bits in the text's UTF-8.")
        .form("text VARCHAR", Type.BIGINT, Kernel.ofLong(in -> 8L * bytes(in, 0)));
    family
        .define(
            "position locate",
            "Where the needle first occurs, or 0. Also `POSITION(needle IN text)`.")
        .form(
            "needle VARCHAR, text VARCHAR, [from INTEGER]",
            Type.BIGINT,
            Kernel.ofLong(
                in ->
                    Substrings.position(in.operand(1), in.operand(0), in.row(), in.asLong(2, 1))));
    family
        .define("strpos instr", "Where the needle first occurs, or 0.")
        .form("text VARCHAR, needle VARCHAR", Type.BIGINT, Kernel.ofLong(TextFunctions::position));
    family
        .define("contains", "Whether the needle occurs in the text.")
        .form(
            "text VARCHAR, needle VARCHAR", Type.BOOLEAN, Kernel.ofBoolean(in -> position(in) > 0));
    family
        .define("starts_with prefix", "Whether the text begins so.")
        .form(
            "text VARCHAR, prefix VARCHAR", Type.BOOLEAN, Kernel.ofBoolean(in -> occursAt(in, 0)));
    family
        .define("ends_with suffix", "Whether the text ends so.")
        .form(
            "text VARCHAR, suffix VARCHAR",
            Type.BOOLEAN,
            Kernel.ofBoolean(in -> occursAt(in, bytes(in, 0) - bytes(in, 1))));
    family
        .define("find_in_set", "The position of an item in a list separated by commas, or 0.")
        .form(
            "item VARCHAR, list VARCHAR",
            Type.BIGINT,
            Kernel.ofLong(
                in ->
                    in.text(1).isEmpty()
                        ? 0
                        : Arrays.asList(in.text(1).split(",", -1)).indexOf(in.text(0)) + 1L));
    family
        .define("strcmp", "-1, 0 or 1, as the first sorts before, with or after the second.")
        .form(
            "a VARCHAR, b VARCHAR",
            Type.INTEGER,
            Kernel.ofLong(
                in -> Integer.signum(in.operand(0).compare(in.row(), in.operand(1), in.row()))));
    family
        .define("ascii", "The code point of the first character, or 0 for empty text.")
        .form(
            "text VARCHAR",
            Type.INTEGER,
            Kernel.ofLong(in -> in.text(0).isEmpty() ? 0 : in.text(0).codePointAt(0)));
  }

  private static void defineSlices(FunctionFamily family) {
    family
        .define(
            "substring substr mid",
            "The characters from a position on. A negative one counts from the end.")
        .form(
            "text TEXT, start INTEGER, [length INTEGER]",
            Type.VARCHAR,
            Kernel.eachRow(Substrings::substring));
    family
        .define("left", "The first n characters, or all but the last -n.")
        .form("text TEXT, n INTEGER", Type.VARCHAR, Kernel.eachRow(Substrings::left));
    family
        .define("right", "The last n characters, or all but the first -n.")
        .form("text TEXT, n INTEGER", Type.VARCHAR, Kernel.eachRow(Substrings::right));
    family
        .define("trim btrim", "The text without spaces, or the given characters, at either end.")
        .form(TRIM, Type.VARCHAR, Substrings.trim(true, true));
    family
        .define("ltrim", "The same at the start only.")
        .form(TRIM, Type.VARCHAR, Substrings.trim(true, false));
    family
        .define("rtrim", "The same at the end only.")
        .form(TRIM, Type.VARCHAR, Substrings.trim(false, true));
    family
        .define(
            "split_part",
            "The n-th part between delimiters, from the end if n is negative, or empty text.")
        .form(
            "text VARCHAR, delimiter VARCHAR, n INTEGER",
            Type.VARCHAR,
            Kernel.eachRow(Delimiters::part));
    family
        .define(
            "substring_index",
            "All before the n-th delimiter, or after the n-th from the end if n is negative.")
        .form(
            "text VARCHAR, delimiter VARCHAR, n INTEGER",
            Type.VARCHAR,
            Kernel.eachRow(Delimiters::parts));
  }

  private static void defineEdits(FunctionFamily family) {
    family
        .define("concat", "The values joined, leaving out NULLs.")
        .form("value TEXT, ...", Type.VARCHAR, CONCATENATE.seeingNulls());
    family
        .define("concat_ws", "The values joined by a separator, leaving out NULLs.")
        .form(
            "separator VARCHAR, value TEXT, ...",
            Type.VARCHAR,
            Kernel.eachRow(TextFunctions::join).seeingNulls());
    family
        .define("upper ucase", "The text in upper case.")
        .with(NEVER_FAILS, STRICT)
        .form("text VARCHAR", Type.VARCHAR, changingCase(CaseMapping.UPPER));
    family
        .define("lower lcase", "The text in lower case.")
        .with(NEVER_FAILS, STRICT)
        .form("text VARCHAR", Type.VARCHAR, changingCase(CaseMapping.LOWER));
    family
        .define("initcap", "Each word with a capital first letter and the rest in lower case.")
        .form("text VARCHAR", Type.VARCHAR, Kernel.ofValue(in -> TextEdits.capitalize(in.text(0))));
    family
        .define("replace", "The text with every occurrence of one part replaced by another.")
        .form(
            "text TEXT, from VARCHAR, to VARCHAR",
            Type.VARCHAR,
            Kernel.eachRow(Delimiters::replace));
    family
        .define(
            "translate",
            "Replaces each character of `from` by the one at its place in `to`, or by none.")
        .form(
            "text VARCHAR, from VARCHAR, to VARCHAR",
            Type.VARCHAR,
            Kernel.ofValue(in -> TextEdits.translate(in.text(0), in.text(1), in.text(2))));
    family
        .define(
            "overlay",
            "Written `OVERLAY(text PLACING new FROM start [FOR length])`: replaces that part.")
        .form(
            "text VARCHAR, new VARCHAR, start INTEGER, [length INTEGER]",
            Type.VARCHAR,
            Kernel.ofValue(
                in ->
                    TextEdits.overlay(
                        in.text(0),
                        in.text(1),
                        in.asLong(2),
                        in.asLong(3, Substrings.length(in.operand(1), in.row())))));
    family
        .define("lpad", "The text filled on the left, or cut, to a length.")
        .form(
            PAD,
            Type.VARCHAR,
            Kernel.ofValue(in -> TextEdits.pad(in.text(0), in.asLong(1), in.text(2, " "), true)));
    family
        .define("rpad", "The text filled on the right, or cut, to a length.")
        .form(
            PAD,
            Type.VARCHAR,
            Kernel.ofValue(in -> TextEdits.pad(in.text(0), in.asLong(1), in.text(2, " "), false)));
    family
        .define("repeat", "The text n times over.")
        .form(
            "text VARCHAR, n INTEGER",
            Type.VARCHAR,
            Kernel.ofValue(in -> TextEdits.repeat(in.text(0), in.asLong(1))));
    family
        .define("space", "So many spaces.")
        .form("n INTEGER", Type.VARCHAR, Kernel.ofValue(in -> TextEdits.repeat(" ", in.asLong(0))));
    family
        .define("reverse", "The characters in reverse order.")
        .form(
            "text VARCHAR",
            Type.VARCHAR,
            Kernel.ofValue(in -> new StringBuilder(in.text(0)).reverse().toString()));
    family
        .define("chr char", "The character with a code point.")
        .form("code INTEGER", Type.VARCHAR, Kernel.ofValue(TextFunctions::character));
  }

  private static Kernel changingCase(CaseMapping mapping) {
    return Kernel.eachRow(
        (in, out) -> {
          KernelOperand text = in.operand(0);
          int row = in.row();
          byte[] changed = in.scratch(CaseMapping.maxLength(bytes(in, 0)));
          out.append(
              row, changed, 0, mapping.map(text.data(), text.start(row), text.end(row), changed));
        });
  }

  private static int bytes(KernelArguments in, int index) {
    return in.operand(index).end(in.row()) - in.operand(index).start(in.row());
  }

  private static long position(KernelArguments in) {
    return Substrings.position(in.operand(0), in.operand(1), in.row(), 1);
  }

  private static boolean occursAt(KernelArguments in, int offset) {
    KernelOperand text = in.operand(0);
    KernelOperand part = in.operand(1);
    int start = text.start(in.row()) + offset;
    return bytes(in, 1) <= bytes(in, 0)
        && Arrays.equals(
            text.data(),
            start,
            start + bytes(in, 1),
            part.data(),
            part.start(in.row()),
            part.end(in.row()));
  }

  private static void join(KernelArguments in, KernelOutput out) {
    if (in.isNull(0)) {
      out.setNull(in.row());
      return;
    }
    boolean first = true;
    for (int index = 1; index < in.count(); index++) {
      if (!in.isNull(index)) {
        if (!first) {
          out.copy(in.row(), in.operand(0));
        }
        out.copy(in.row(), in.operand(index));
        first = false;
      }
    }
  }

  private static String character(KernelArguments in) {
    long code = in.asLong(0);
    if (code < 0
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw in.error(SqlState.BAD_ARGUMENT, "is no character");
    }
    return Character.toString((int) code);
  }
}
