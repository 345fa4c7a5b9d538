package io.cuboid.server.postgres.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.server.postgres.wire.FrontendMessage;
import io.cuboid.server.postgres.wire.MessageWriter;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * How the rows of one result are sent.
 *
 * @param columns as the client was told them
 * @param binary for each column, whether the client asked for that form
 */
public record RowFormat(List<Column> columns, List<Boolean> binary) {
  private static final int MOST_COLUMNS = Short.MAX_VALUE;
  private static final int NULL_LENGTH = -1;

  /** The types that hold every value of the earlier ones. */
  private static final List<PgType> EXACT =
      List.of(PgType.INT2, PgType.INT4, PgType.INT8, PgType.NUMERIC);

  public static RowFormat of(List<Column> columns, List<Integer> formatCodes) {
    if (columns.size() > MOST_COLUMNS) {
      throw SqlState.LIMIT_EXCEEDED.error("A row can have at most " + MOST_COLUMNS + " columns");
    }
    return new RowFormat(columns, areBinary(formatCodes, columns.size()));
  }

  /**
   * Expands a message's format codes to one for each value: none means text, and a single one holds
   * for all.
   */
  public static List<Boolean> areBinary(List<Integer> codes, int values) {
    if (codes.stream().anyMatch(code -> code > 1) || (codes.size() > 1 && codes.size() != values)) {
      throw FrontendMessage.malformed("Its format codes do not suit " + values + " values");
    }
    return codes.size() > 1
        ? codes.stream().map(code -> code == 1).toList()
        : Collections.nCopies(values, codes.contains(1));
  }

  /**
   * Whether a client that expects these columns reads the others' values rightly.
   *
   * @param withScales whether it was told the scales of decimals, to which it then rounds
   */
  public boolean canCarry(List<Column> others, boolean withScales) {
    return others.size() == columns.size()
        && IntStream.range(0, others.size())
            .allMatch(index -> canCarry(columns.get(index), others.get(index), withScales));
  }

  private static boolean canCarry(Column told, Column actual, boolean withScales) {
    PgType wanted = PgType.of(told.type());
    PgType given = PgType.of(actual.type());
    return told.name().equals(actual.name())
        && !(withScales && wanted == PgType.NUMERIC && actual.type().scale() > told.type().scale())
        && (wanted == given
            || told.type().equals(Type.NULL)
            || actual.type().equals(Type.NULL)
            || (EXACT.contains(given) && EXACT.indexOf(wanted) > EXACT.indexOf(given)));
  }

  public void describe(MessageWriter out, boolean withScales) {
    out.begin('T').int16(columns.size());
    for (int index = 0; index < columns.size(); index++) {
      Column column = columns.get(index);
      PgType type = PgType.of(column.type());
      // A column of a result names no table, and no column of one.
      out.text(column.name()).int32(0).int16(0);
      out.int32(type.oid())
          .int16(type.length())
          .int32(withScales ? PgType.modifier(column.type()) : -1);
      out.int16(binary.get(index) ? 1 : 0);
    }
    out.end();
  }

  public void write(Batch batch, int row, MessageWriter out) {
    out.begin('D').int16(columns.size());
    for (int index = 0; index < columns.size(); index++) {
      if (batch.column(index) instanceof DictionaryVector coded) {
        write(index, coded.dictionary(), coded.codes()[row], out);
      } else {
        write(index, batch.column(index), row, out);
      }
    }
    out.end();
  }

  private void write(int column, Vector vector, int row, MessageWriter out) {
    if (vector.isNull(row)) {
      out.int32(NULL_LENGTH);
      return;
    }
    PgType type = PgType.of(columns.get(column).type());
    boolean asText = type == PgType.VARCHAR || !binary.get(column);
    if (vector instanceof BytesVector bytes && (!asText || bytes.type().equals(Type.VARCHAR))) {
      out.value(bytes.data(), bytes.offsets()[row], bytes.length(row));
      return;
    }
    Object value = Objects.requireNonNull(vector.get(row));
    byte[] written =
        asText
            ? TextFormat.write(value, vector.type()).getBytes(UTF_8)
            : BinaryFormat.write(value, type);
    out.value(written, 0, written.length);
  }
}
