package io.cuboid.adapter.jdbc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.cuboid.spi.type.Names;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The event that tells how a table's rows are laid out in the events after it. */
final class TableMap {
  private static final int COLUMN_NAMES = 4;
  private static final int SET_LABELS = 5;
  private static final int ENUM_LABELS = 6;

  final TableMapEventData layout;
  private final List<String> names = new ArrayList<>();
  private final Map<Integer, List<byte[]>> labels = new HashMap<>();

  /** Takes a body that has been read up to the end of the table's name. */
  TableMap(ByteBuffer body) throws IOException {
    int columns = RawEvent.packed(body);
    RawEvent.take(body, columns);
    RawEvent.take(body, RawEvent.packed(body) + (columns + 7) / 8);
    byte[] required = RawEvent.take(body.duplicate().rewind(), body.position());
    layout = new TableMapEventDataDeserializer().deserialize(new ByteArrayInputStream(required));
    while (body.hasRemaining()) {
      int kind = body.get();
      ByteBuffer field =
          ByteBuffer.wrap(RawEvent.take(body, RawEvent.packed(body))).order(body.order());
      if (kind == COLUMN_NAMES) {
        while (field.hasRemaining()) {
          names.add(new String(counted(field), UTF_8));
        }
      } else if (kind == SET_LABELS || kind == ENUM_LABELS) {
        readLabels(field, kind == SET_LABELS ? ColumnType.SET : ColumnType.ENUM);
      }
    }
  }

  /** The database's name or the table's. */
  static String name(ByteBuffer body) {
    String name = new String(RawEvent.take(body, body.get() & 0xFF), UTF_8);
    body.get();
    return name;
  }

  /** Where each wanted column is in a row. */
  int[] places(BinlogTable table) {
    if (names.isEmpty()) {
      throw table.untraceable("was changed while binlog_row_metadata was not FULL");
    }
    return table.columns().stream()
        .map(column -> column.column().name())
        .mapToInt(
            name ->
                names.indexOf(
                    Names.find(name, names)
                        .orElseThrow(
                            () -> table.untraceable("has lost its column '" + name + "'"))))
        .toArray();
  }

  List<byte[]> labels(int place) {
    return labels.getOrDefault(place, List.of());
  }

  private void readLabels(ByteBuffer field, ColumnType type) {
    for (int place = 0; field.hasRemaining(); place++) {
      // ENUM and SET are both logged as CHAR, with their real type in the metadata.
      if ((layout.getColumnTypes()[place] & 0xFF) == ColumnType.STRING.getCode()
          && layout.getColumnMetadata()[place] >> 8 == type.getCode()) {
        labels.put(
            place, Stream.generate(() -> counted(field)).limit(RawEvent.packed(field)).toList());
      }
    }
  }

  private static byte[] counted(ByteBuffer field) {
    return RawEvent.take(field, RawEvent.packed(field));
  }
}
