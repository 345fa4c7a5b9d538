package io.cuboid.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.cuboid.spi.type.FormulaEscape;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** CSV with a header. NULL is an empty field, and empty text is {@code ""}. */
record CsvOutput(Writer out, boolean escapeFormulas) implements OutputFormat {
  @Override
  public long write(ResultSet result) throws SQLException {
    List<ColumnHeader> headings = ColumnHeader.of(result);
    CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .bufferSize(0)
            .build(out);
    csv.writeRecord(headings.stream().map(heading -> text(heading.label())).toList());
    long rows = 0;
    for (; result.next(); rows++) {
      CsvWriter.CsvWriterRecord record = csv.writeRecord();
      for (int at = 0; at < headings.size(); at++) {
        String value = result.getString(at + 1);
        record.writeField(value == null || headings.get(at).isNumber() ? value : text(value));
      }
      record.endRecord();
    }
    return rows;
  }

  private String text(String value) {
    return escapeFormulas ? FormulaEscape.escape(value) : value;
  }
}
