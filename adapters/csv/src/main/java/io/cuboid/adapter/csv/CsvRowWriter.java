package io.cuboid.adapter.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.cuboid.adapter.csv.value.CellText;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.FileFormat;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.FormulaEscape;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes rows so that {@code read_csv} finds the same values in them. */
final class CsvRowWriter implements FileFormat.RowWriter {
  private static final List<String> OPTIONS =
      List.of("delimiter", "header", "encoding", "null_text", "escape_formulas");
  private static final int BUFFER_BYTES = 1 << 16;

  private final List<Column> columns;
  private final @Nullable String nullText;
  private final boolean escapeFormulas;
  private final CharsetEncoder encodable;
  private final CsvWriter records;
  private long rows;
  private long blankRows;

  CsvRowWriter(
      OutputStream bytes, String fileName, List<Column> columns, Map<String, String> options)
      throws IOException {
    if (fileName.matches("(?is).*\\.(parquet|orc|(nd)?json|jsonl|xlsx?|zip|zst|bz2|xz)(\\.gz)?")) {
      throw SqlState.NOT_SUPPORTED.error(
          "COPY writes only CSV, plain or gzipped, which is not what '" + fileName + "' suggests");
    }
    CsvOptions.checkNames(options, OPTIONS);
    this.columns = columns;
    nullText = options.get("null_text");
    escapeFormulas =
        CsvOptions.flag("escape_formulas", options.getOrDefault("escape_formulas", "true"));
    boolean header = CsvOptions.flag("header", options.getOrDefault("header", "true"));
    char delimiter = delimiter(options.get("delimiter"), fileName);
    Charset encoding = encoding(options.getOrDefault("encoding", "UTF-8"));
    encodable = encoding.newEncoder();
    OutputStream target =
        CsvFile.isGzip(fileName) ? new GZIPOutputStream(bytes, BUFFER_BYTES) : bytes;
    records =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new UnambiguousQuotes())
            .build(new OutputStreamWriter(target, encoding.newEncoder()));
    if (header) {
      writeRecord(columns.stream().map(each -> text(each.name(), each)).toArray(String[]::new));
    }
  }

  @Override
  public void write(Batch batch) throws IOException {
    @Nullable String[] cells = new String[columns.size()];
    for (int row = 0; row < batch.size(); row++) {
      rows++;
      boolean blank = true;
      for (int field = 0; field < cells.length; field++) {
        String cell = cell(batch.column(field).get(row), columns.get(field));
        blank &= cell == null || cell.isEmpty();
        cells[field] = cell;
      }
      blankRows += blank ? 1 : 0;
      writeRecord(cells);
    }
  }

  @Override
  public List<String> warnings() {
    return blankRows == 0
        ? List.of()
        : List.of(
            "read_csv leaves out rows without any value, and the file has %s; null_text keeps those of NULLs"
                .formatted(blankRows));
  }

  @Override
  public void close() throws IOException {
    records.close();
  }

  private @Nullable String cell(@Nullable Object value, Column column) {
    if (value == null) {
      return nullText;
    }
    String cell =
        column.type().equals(Type.VARCHAR)
            ? text((String) value, column)
            : Values.toText(value, column.type());
    if (cell.equals(nullText) && !cell.isEmpty()) {
      throw refusal(column, cell, "would read as NULL; give another null_text");
    }
    return cell;
  }

  private String text(String value, Column column) {
    if (!encodable.charset().equals(UTF_8) && !encodable.canEncode(value)) {
      throw refusal(column, value, "cannot be written in the encoding " + encodable.charset());
    }
    return escapeFormulas ? FormulaEscape.escape(value) : value;
  }

  private RuntimeException refusal(Column column, String value, String problem) {
    return SqlState.BAD_DATA.error(
        "%s, column '%s': %s %s"
            .formatted(
                rows == 0 ? "The header" : "Row " + rows,
                column.name(),
                CellText.show(value),
                problem));
  }

  private void writeRecord(@Nullable String[] cells) throws IOException {
    try {
      records.writeRecord(cells);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static char delimiter(@Nullable String given, String fileName) {
    if (given == null) {
      return CsvFile.usualDelimiter(fileName);
    }
    if (given.equals("\"") || given.equals("#")) {
      throw CsvOptions.refusal("delimiter", given, "a character other than \" and #");
    }
    return CsvOptions.character("delimiter", given);
  }

  private static Charset encoding(String name) {
    Charset encoding = CsvOptions.encoding(name);
    if (!encoding.canEncode()) {
      throw CsvOptions.refusal("encoding", name, "one that can be written");
    }
    return encoding;
  }

  /** Also quotes what a reader would trim, or could take for the file's delimiter. */
  private static final class UnambiguousQuotes implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
      return CellText.isBlank(value.charAt(0))
          || CellText.isBlank(value.charAt(value.length() - 1))
          || value.chars().anyMatch(c -> CsvDialect.DELIMITERS.contains((char) c));
    }
  }
}
