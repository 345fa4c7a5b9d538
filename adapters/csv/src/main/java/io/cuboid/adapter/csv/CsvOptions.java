package io.cuboid.adapter.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.adapter.csv.value.DateFormatOption;
import io.cuboid.adapter.csv.value.DecimalMark;
import io.cuboid.adapter.csv.value.ValueFormatOptions;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the user asked for files to be read. An option that is null is detected from each file.
 *
 * @param escape what makes a quote in a quoted value plain text: the quote itself, or another
 * @param headerRows how many rows the header takes, of which the first has the names
 * @param skip how many lines come before the header
 * @param footer how many rows at the end, blank ones aside, are no data
 * @param padRows whether the cells that a short row lacks are NULL
 * @param escapeFormulas whether the apostrophe that keeps a spreadsheet from running text is
 *     dropped
 * @param keepTotals whether rows of totals are data
 */
record CsvOptions(
    @Nullable Character delimiter,
    char quote,
    char escape,
    Charset encoding,
    @Nullable Integer headerRows,
    @Nullable Integer skip,
    int footer,
    boolean padRows,
    boolean trim,
    boolean escapeFormulas,
    @Nullable String nullText,
    @Nullable Boolean keepTotals,
    DeclaredTypes types,
    ValueFormatOptions valueOptions) {
  static final List<String> NAMES =
      List.of(
          "delimiter",
          "header",
          "skip",
          "footer",
          "pad_rows",
          "encoding",
          "decimal",
          "date_format",
          "types",
          "quote",
          "escape",
          "escape_formulas",
          "null_text",
          "trim",
          "keep_totals");

  /** Stands for "no quote character". It is a Unicode noncharacter, so no text has it. */
  private static final char NO_QUOTE = 0xFFFF;

  static CsvOptions parse(Map<String, String> given, ZoneId zone) {
    String quoteText = given.getOrDefault("quote", "\"");
    char quote = quoteText.isEmpty() ? NO_QUOTE : character("quote", quoteText);
    Character delimiter = read(given, "delimiter", text -> character("delimiter", text));
    if (isDelimiter(quote, delimiter)) {
      throw refusal("quote", quoteText, "a character that is no delimiter");
    }
    String escapeText = given.getOrDefault("escape", "");
    char escape = escapeText.isEmpty() ? quote : character("escape", escapeText);
    if (isDelimiter(escape, delimiter)) {
      throw refusal("escape", escapeText, "a character that is no delimiter");
    }
    return new CsvOptions(
        delimiter,
        quote,
        escape,
        encoding(given.getOrDefault("encoding", UTF_8.name())),
        read(given, "header", CsvOptions::headerRows),
        read(given, "skip", text -> count("skip", text, "a number of lines")),
        count("footer", given.getOrDefault("footer", "0"), "a number of rows"),
        flag("pad_rows", given.getOrDefault("pad_rows", "false")),
        flag("trim", given.getOrDefault("trim", "true")),
        flag("escape_formulas", given.getOrDefault("escape_formulas", "true")),
        given.get("null_text"),
        read(given, "keep_totals", text -> flag("keep_totals", text)),
        DeclaredTypes.parse(given.getOrDefault("types", "")),
        new ValueFormatOptions(
            read(given, "decimal", CsvOptions::decimalMark),
            read(given, "date_format", DateFormatOption::of),
            zone));
  }

  private static boolean isDelimiter(char candidate, @Nullable Character given) {
    return given == null ? CsvDialect.DELIMITERS.contains(candidate) : given == candidate;
  }

  /** Refuses an option that is not among the known ones. */
  static void checkNames(Map<String, String> given, List<String> known) {
    for (String option : given.keySet()) {
      if (!known.contains(option)) {
        throw SqlState.INVALID_STATEMENT.error(
            "There is no option '" + option + "' among " + known + Names.suggestion(option, known));
      }
    }
  }

  private static <T> @Nullable T read(
      Map<String, String> given, String option, Function<String, T> parser) {
    String text = given.get(option);
    return text == null ? null : parser.apply(text);
  }

  static char character(String option, String text) {
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return '\t';
    }
    if (text.length() != 1 || text.equals("\n") || text.equals("\r")) {
      throw refusal(option, text, "one character");
    }
    return text.charAt(0);
  }

  static Charset encoding(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      throw refusal("encoding", name, "a name such as 'windows-1252', 'GBK' or 'UTF-16'");
    }
  }

  private static int headerRows(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> 1;
      case "false" -> 0;
      default -> count("header", text, "true, false or a number of rows");
    };
  }

  private static int count(String option, String text, String expected) {
    if (!text.matches("[0-9]{1,9}")) {
      throw refusal(option, text, expected);
    }
    return Integer.parseInt(text);
  }

  static boolean flag(String option, String text) {
    if (!text.matches("(?i)true|false")) {
      throw refusal(option, text, "true or false");
    }
    return Boolean.parseBoolean(text);
  }

  private static DecimalMark decimalMark(String text) {
    return switch (text) {
      case "." -> DecimalMark.POINT;
      case "," -> DecimalMark.COMMA;
      default -> throw refusal("decimal", text, "'.' or ','");
    };
  }

  static CuboidException refusal(String option, String value, String expected) {
    return SqlState.BAD_ARGUMENT.error(
        "The option " + option + " takes " + expected + ", not '" + value + "'");
  }
}
