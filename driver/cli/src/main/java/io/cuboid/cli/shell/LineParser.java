package io.cuboid.cli.shell;

import io.cuboid.database.session.SqlScript;
import java.util.List;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine whether Enter ends the input, and which word Tab completes. */
final class LineParser implements Parser {
  private static final Pattern EXIT = Pattern.compile("(?i)(exit|quit|\\\\q)\\s*;?");

  static boolean isExit(String typed) {
    return EXIT.matcher(typed.strip()).matches();
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isExit(line) && !SqlScript.isComplete(line)) {
      throw new EOFError(-1, -1, "The statement has no ; yet");
    }
    int end = Math.min(cursor, line.length());
    int start = end;
    while (start > 0 && isInName(line.charAt(start - 1))) {
      start--;
    }
    return new Word(line, cursor, line.substring(start, end));
  }

  @Override
  public boolean isEscapeChar(char c) {
    return false;
  }

  private static boolean isInName(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '"';
  }

  /** The name, perhaps qualified, that ends at the cursor. */
  private record Word(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }
  }
}
