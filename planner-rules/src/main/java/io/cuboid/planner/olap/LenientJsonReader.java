package io.cuboid.planner.olap;

import io.cuboid.planner.statement.Lexeme;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads JSON as people type it: with bare keys, single quotes, calls, missing array items, and
 * trailing or full-width commas. JSON libraries read neither the calls nor those commas.
 */
final class LenientJsonReader {
  private static final int MAX_DEPTH = 32;
  private static final char FULL_WIDTH_COMMA = '，';
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d{1,3})?");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");
  private static final Pattern CODE_UNIT = Pattern.compile("\\p{XDigit}{4}");

  private final String text;
  private int at;
  private int line = 1;
  private int lineStart;

  private LenientJsonReader(String text) {
    this.text = text;
  }

  static JsonValue read(String text) {
    LenientJsonReader reader = new LenientJsonReader(text);
    JsonValue json = reader.value(0);
    reader.skipSpace();
    if (reader.at < text.length()) {
      throw reader.expected("the end of the request");
    }
    return json;
  }

  private JsonValue value(int depth) {
    skipSpace();
    RequestLocation location = location();
    if (depth > MAX_DEPTH) {
      throw location.error(
          SqlState.LIMIT_EXCEEDED, "brackets nest more than " + MAX_DEPTH + " deep");
    }
    if (take('{')) {
      return new JsonValue.JsonObject(location, members(depth + 1));
    }
    if (take('[')) {
      return new JsonValue.JsonArray(location, items(depth + 1));
    }
    if (atQuote()) {
      return new JsonValue.Text(location, string());
    }
    String digits = take(NUMBER);
    if (!digits.isEmpty()) {
      return new JsonValue.Numeral(location, digits);
    }
    String word = take(WORD);
    return switch (word) {
      case "" -> throw expected("a value");
      case "true", "false" -> new JsonValue.Bool(location, word.equals("true"));
      case "null" -> new JsonValue.Null(location);
      default -> call(location, word);
    };
  }

  private JsonValue call(RequestLocation location, String function) {
    if (!take('(')) {
      throw location.malformed("text needs quotes: write \"" + function + "\"");
    }
    String argument = atQuote() ? string() : "";
    if (!take(')')) {
      throw expected("one text in quotes, then ')'");
    }
    return new JsonValue.Call(location, function.toLowerCase(Locale.ROOT), argument);
  }

  private Map<String, JsonValue.Member> members(int depth) {
    Map<String, JsonValue.Member> members = new LinkedHashMap<>();
    while (!take('}')) {
      RequestLocation location = location();
      String key = atQuote() ? string() : take(WORD);
      if (key.isEmpty()) {
        throw expected("a key or '}'");
      }
      if (!take(':')) {
        throw expected("':' after '" + key + "'");
      }
      if (members.put(key, new JsonValue.Member(location, value(depth))) != null) {
        throw location.malformed("the key '" + key + "' is repeated");
      }
      if (!takeComma() && !isAt('}')) {
        throw expected("',' or '}'");
      }
    }
    return members;
  }

  private List<JsonValue> items(int depth) {
    List<JsonValue> items = new ArrayList<>();
    if (take(']')) {
      return items;
    }
    do {
      boolean missing = isAt(',') || isAt(FULL_WIDTH_COMMA) || isAt(']');
      items.add(missing ? new JsonValue.Missing(location()) : value(depth));
    } while (takeComma());
    if (!take(']')) {
      throw expected("',' or ']'");
    }
    return items;
  }

  private String string() {
    RequestLocation opening = location();
    char quote = text.charAt(at);
    advance();
    StringBuilder value = new StringBuilder();
    while (at < text.length()) {
      char c = advance();
      if (c == quote) {
        return value.toString();
      }
      value.append(c == '\\' && at < text.length() ? escaped() : c);
    }
    throw opening.malformed("this quote is never closed");
  }

  private char escaped() {
    RequestLocation location = location();
    char c = advance();
    return switch (c) {
      case '"', '\'', '\\', '/' -> c;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      default -> {
        String hex = c == 'u' ? take(CODE_UNIT) : "";
        if (hex.isEmpty()) {
          throw location.malformed("\\" + c + " is no escape; write \\\\ for a backslash");
        }
        yield (char) HexFormat.fromHexDigits(hex);
      }
    };
  }

  private boolean atQuote() {
    return isAt('"') || isAt('\'');
  }

  private boolean takeComma() {
    return take(',') || take(FULL_WIDTH_COMMA);
  }

  private boolean isAt(char c) {
    skipSpace();
    return at < text.length() && text.charAt(at) == c;
  }

  private boolean take(char c) {
    boolean found = isAt(c);
    if (found) {
      advance();
    }
    return found;
  }

  /** Consumes and returns the pattern's match at the current offset, or the empty string. */
  private String take(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return "";
    }
    at = matcher.end();
    return matcher.group();
  }

  private void skipSpace() {
    while (at < text.length() && Lexeme.isSpace(text.charAt(at))) {
      advance();
    }
  }

  private char advance() {
    if (Lexeme.lineBreaks(text, at, at + 1) > 0) {
      line++;
      lineStart = at + 1;
    }
    return text.charAt(at++);
  }

  private RequestLocation location() {
    return new RequestLocation(line, at - lineStart + 1);
  }

  private CuboidException expected(String what) {
    String found =
        at < text.length()
            ? "found '" + Character.toString(text.codePointAt(at)) + "'"
            : "the request ends";
    return location().malformed("expected " + what + ", but " + found);
  }
}
