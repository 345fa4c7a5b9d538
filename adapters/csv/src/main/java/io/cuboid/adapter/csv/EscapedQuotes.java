package io.cuboid.adapter.csv;

import java.io.IOException;
import java.io.Reader;

/**
 * The option {@code escape}, which FastCSV lacks. A quote after the escape character reaches the
 * parser as a placeholder, and {@link #restore} puts it back in the parsed field.
 */
final class EscapedQuotes extends Reader {
  /** A Unicode noncharacter, so no text has it. */
  private static final char PLACEHOLDER = 0xFFFE;

  private final Reader input;
  private final char escape;
  private final char quote;
  private boolean afterEscape;

  EscapedQuotes(Reader input, char escape, char quote) {
    this.input = input;
    this.escape = escape;
    this.quote = quote;
  }

  @Override
  public int read(char[] text, int offset, int length) throws IOException {
    int count = input.read(text, offset, length);
    for (int at = offset; at < offset + count; at++) {
      if (afterEscape && text[at] == quote) {
        text[at] = PLACEHOLDER;
      }
      afterEscape = !afterEscape && text[at] == escape;
    }
    return count;
  }

  /** Rewrites a field in place, and gives its new end. Outside quotes, an escape is plain text. */
  int restore(char[] text, int from, int to, boolean quoted) {
    int end = from;
    for (int at = from; at < to; at++) {
      if (quoted
          && text[at] == escape
          && at + 1 < to
          && (text[at + 1] == escape || text[at + 1] == PLACEHOLDER)) {
        at++;
      }
      text[end++] = text[at] == PLACEHOLDER ? quote : text[at];
    }
    return end;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
