package io.cuboid.adapter.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import io.cuboid.adapter.csv.value.CellText;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.type.FormulaEscape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Splits text into records and fields with FastCSV, and words its failures for the user. */
final class RecordReader implements AutoCloseable {
  private static final int MAX_VALUE_CHARS = 16 << 20;

  private final CsvFile file;
  private final TextInput input;
  private final Listener listener;
  private final long linesBefore;
  private final boolean trim;
  private final boolean escapeFormulas;
  private final @Nullable EscapedQuotes escapes;
  private final CsvReader<Boolean> parser;
  private final Iterator<Boolean> records;
  private int linesToSkip;
  private long line;
  private int fieldCount;
  private long markedLine;
  private boolean[] unwanted = {};
  private boolean passesOver;

  /** Takes the fields that are not blank. The characters are valid only during the call. */
  interface Listener {
    void field(int index, char[] text, int from, int to, boolean quoted);
  }

  /** Reads an input that starts on line {@code firstLine} of the file, and closes it. */
  RecordReader(
      CsvFile file, CsvDialect dialect, TextInput input, long firstLine, Listener listener) {
    CsvOptions options = file.options();
    this.file = file;
    this.input = input;
    this.listener = listener;
    linesBefore = firstLine - 1;
    line = firstLine;
    markedLine = firstLine;
    trim = options.trim();
    escapeFormulas = options.escapeFormulas();
    escapes =
        options.escape() == options.quote()
            ? null
            : new EscapedQuotes(input, options.escape(), options.quote());
    linesToSkip = firstLine == 1 && options.skip() != null ? options.skip() : 0;
    parser =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter())
            .quoteCharacter(options.quote())
            .trimWhitespacesAroundQuotes(dialect.paddedQuotes())
            .allowExtraFields(true)
            .allowMissingFields(true)
            .maxBufferSize(MAX_VALUE_CHARS)
            .build(new Handler(), escapes == null ? input : escapes);
    records = parser.iterator();
  }

  /** Hands the fields of one more record to the listener; false at the end. */
  boolean next() {
    try {
      if (linesToSkip > 0) {
        skipLines();
      }
      return records.hasNext() && records.next();
    } catch (CsvParseException | UncheckedIOException e) {
      throw explain(e);
    }
  }

  /** The line on which the current record starts, which messages call its row. */
  long line() {
    return line;
  }

  /** Notes the line on which the next record starts, blank or not, as {@link #markedLine}. */
  void mark() {
    markedLine = 0;
  }

  long markedLine() {
    return markedLine;
  }

  /** Skips the flagged fields in the rest of the current record, without calling the listener. */
  void skipFields(boolean[] fields) {
    if (unwanted != fields) {
      unwanted = fields;
    }
    passesOver = true;
  }

  int fieldCount() {
    return fieldCount;
  }

  @Override
  public void close() {
    try {
      parser.close();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private void skipLines() {
    try {
      for (; linesToSkip > 0; linesToSkip--, line++) {
        parser.skipLines(1);
      }
    } catch (CsvParseException pastTheEnd) {
      linesToSkip = 0;
    }
  }

  private CuboidException explain(RuntimeException failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    if (cause instanceof Error error) {
      throw error;
    }
    if (cause instanceof CuboidException ours) {
      return ours;
    }
    if (cause instanceof CharacterCodingException) {
      return file.error(
          line,
          "the byte %s is not valid %s; give encoding, such as 'windows-1252', 'GBK' or 'UTF-16'"
              .formatted(input.offendingByte(), file.options().encoding()));
    }
    if (cause instanceof IOException io) {
      return file.unreadable(io);
    }
    if (!(cause instanceof CsvParseException)) {
      throw failure;
    }
    return String.valueOf(cause.getMessage()).contains("buffer")
        ? badQuote("is longer than 16 million characters, or its quote is never closed")
        : badQuote("goes on after its closing quote");
  }

  private CuboidException badQuote(String problem) {
    return file.error(
        line,
        "field %d %s; correct it, or give escape '\\' if a backslash marks quotes inside values, or"
            .concat(" quote '' if quotes are plain text in this file")
            .formatted(fieldCount + 1, problem));
  }

  private final class Handler extends CsvCallbackHandler<Boolean> {
    @Override
    protected void beginRecord(long startingLine) {
      line = linesBefore + startingLine;
      markedLine = markedLine == 0 ? line : markedLine;
      fieldCount = 0;
      passesOver = false;
    }

    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
      // Kept short, so that the JIT inlines it into the parser's loop.
      if (quoted || !passesOver || fieldCount >= unwanted.length || !unwanted[fieldCount]) {
        handOver(text, offset, length, quoted);
      }
      fieldCount++;
    }

    private void handOver(char[] text, int offset, int length, boolean quoted) {
      int end = offset + length;
      if (escapes != null) {
        end = escapes.restore(text, offset, end, quoted);
      }
      if (quoted) {
        checkClosed(text, offset, end - offset);
        if (length > 0) {
          listener.field(fieldCount, text, valueStart(text, offset, end), end, true);
        }
      } else {
        int from = CellText.trimStart(text, offset, end);
        if (from < end) {
          int to = trim ? CellText.trimEnd(text, from, end) : end;
          listener.field(fieldCount, text, valueStart(text, trim ? from : offset, to), to, false);
        }
      }
    }

    /** Where a value starts: past any apostrophe that a writer put before a formula. */
    private int valueStart(char[] text, int from, int to) {
      boolean escaped =
          text[from] == '\''
              && escapeFormulas
              && FormulaEscape.isEscaped(CharBuffer.wrap(text, from, to - from));
      return escaped ? from + 1 : from;
    }

    private void checkClosed(char[] text, int offset, int length) {
      int tail = TextInput.EPILOGUE.length();
      if (length >= tail
          && text[offset + length - 2] == CellText.END_MARK
          && TextInput.EPILOGUE.contentEquals(
              CharBuffer.wrap(text, offset + length - tail, tail))) {
        String value = new String(text, offset, length - tail).lines().findFirst().orElse("");
        throw badQuote("opens a quote before " + CellText.show(value) + " that is never closed");
      }
    }

    @Override
    protected Boolean buildRecord() {
      return true;
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return fieldCount;
    }

    @Override
    protected void setEmpty() {}

    @Override
    protected void setComment(char[] text, int offset, int length) {}
  }
}
