package io.cuboid.adapter.jdbc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.EventType;
import io.cuboid.spi.change.ChangeEvent;
import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.change.LogPosition;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns binlog events into the changes of some tables, and fails at any event that could hide a
 * change.
 */
public final class BinlogReader implements ChangeLog.Reader {
  private static final int MAX_KNOWN_MAPS = 1_000;

  private final BinlogConnection binlog;
  private final List<BinlogTable> tables;
  private final Runnable afterAlter;
  private final Deque<ChangeEvent> ready = new ArrayDeque<>();

  /** By the table's number in the open transaction; empty for a table that nobody follows. */
  private final Map<Long, List<RowImages>> mapped = new HashMap<>();

  private final Map<ByteBuffer, List<RowImages>> knownMaps = new HashMap<>();
  private @Nullable BinlogTable written;
  private LogPosition position;
  private Instant asOf = Instant.EPOCH;
  private boolean checksums;

  /** {@code afterAlter} checks the tables when one was altered in a way that seems harmless. */
  public BinlogReader(
      BinlogConnection binlog, List<BinlogTable> tables, LogPosition from, Runnable afterAlter) {
    this.binlog = binlog;
    this.tables = tables;
    this.afterAlter = afterAlter;
    position = from;
  }

  @Override
  public @Nullable ChangeEvent next(Duration timeout) {
    RawEvent event;
    while (ready.isEmpty() && (event = binlog.next(timeout)) != null) {
      try {
        take(event);
      } catch (CuboidException e) {
        throw e;
      } catch (IOException | RuntimeException e) {
        throw SqlState.WRONG_STATE.error(
            "The binlog cannot be read after " + position + ": " + e, e);
      }
    }
    return ready.poll();
  }

  private void take(RawEvent event) throws IOException {
    switch (event.type()) {
      case ROTATE -> rotate(event.body(event.endsInChecksum()));
      case FORMAT_DESCRIPTION -> startFile(event);
      case HEARTBEAT, HEARTBEAT_V2 -> asOf = Instant.now();
      case TABLE_MAP -> map(body(event));
      case WRITE_ROWS, UPDATE_ROWS, DELETE_ROWS -> rows(event, false);
      case EXT_WRITE_ROWS, EXT_UPDATE_ROWS, EXT_DELETE_ROWS -> rows(event, true);
      case PARTIAL_UPDATE_ROWS_EVENT ->
          followed(body(event))
              .forEach(
                  images -> {
                    throw images.table.untraceable("was changed under binlog_row_value_options");
                  });
      case QUERY -> statement(new BinlogStatement(body(event)), event);
      case XID, XA_PREPARE -> commit(event);
      case EXECUTE_LOAD_QUERY ->
          throw unreadable("a LOAD DATA without its rows; binlog_format must be ROW");
      case INCIDENT ->
          throw unreadable("an incident, by which the server says that changes are missing");
      case TRANSACTION_PAYLOAD, UNKNOWN -> {
        if (!event.isIgnorable()) {
          throw unreadable("a compressed or unknown event; binlog compression must be off");
        }
      }
      default -> {}
    }
    if (mapped.isEmpty()) {
      boolean inThisFile =
          !EnumSet.of(EventType.ROTATE, EventType.HEARTBEAT, EventType.HEARTBEAT_V2)
              .contains(event.type());
      if (inThisFile && event.end() > position.offset()) {
        position =
            new LogPosition(
                position.server(), position.file(), event.end(), position.fileCreated());
      } else if (inThisFile && event.end() != 0 && event.type() != EventType.FORMAT_DESCRIPTION) {
        // Offsets wrap past 4 GB, so no place is known until the next file begins.
        return;
      }
      ready.add(new ChangeEvent.TransactionBoundary(position, asOf));
    }
  }

  private void rotate(ByteBuffer body) {
    long offset = body.getLong();
    String file = new String(RawEvent.take(body, body.remaining()), UTF_8);
    if (!file.equals(position.file())) {
      if (written != null) {
        throw unreadable("a transaction that never ended");
      }
      mapped.clear();
      position = new LogPosition(position.server(), file, offset, 0);
    }
  }

  private void startFile(RawEvent event) {
    if (position.fileCreated() != 0 && position.fileCreated() != event.time()) {
      throw SqlState.WRONG_STATE.error(
          "The binlog was reset: " + position.file() + " is a new file");
    }
    position = new LogPosition(position.server(), position.file(), position.offset(), event.time());
    checksums = event.bytes()[event.bytes().length - RawEvent.CHECKSUM_BYTES - 1] != 0;
  }

  private void map(ByteBuffer body) throws IOException {
    List<RowImages> known = knownMaps.get(body);
    ByteBuffer whole = body.duplicate();
    long id = RawEvent.tableId(body);
    mapped.put(id, known != null ? known : readers(body, whole));
  }

  private List<RowImages> readers(ByteBuffer body, ByteBuffer whole) throws IOException {
    String database = TableMap.name(body);
    String name = TableMap.name(body);
    List<RowImages> readers = new ArrayList<>();
    for (int scan = 0; scan < tables.size(); scan++) {
      if (tables.get(scan).is(database, name)) {
        readers.add(
            new RowImages(
                scan, tables.get(scan), new TableMap(body.duplicate().order(body.order()))));
      }
    }
    if (knownMaps.size() > MAX_KNOWN_MAPS) {
      knownMaps.clear();
    }
    knownMaps.put(whole, readers);
    return readers;
  }

  private void rows(RawEvent event, boolean extended) throws IOException {
    ByteBuffer body = body(event);
    List<RowImages> readers = followed(body);
    if (extended) {
      RawEvent.take(body, body.getShort() - Short.BYTES);
    }
    for (RowImages images : readers) {
      written = images.table;
      images.read(
          body.duplicate().order(body.order()),
          !EventType.isWrite(event.type()),
          !EventType.isDelete(event.type()),
          ready::add);
    }
  }

  private List<RowImages> followed(ByteBuffer body) {
    return Objects.requireNonNull(
        mapped.get(RawEvent.tableId(body)), "Rows come before their table's map");
  }

  private void statement(BinlogStatement statement, RawEvent event) {
    if (written != null && statement.undoesRows()) {
      throw written.untraceable(
          "was written in an XA transaction, or in one that the binlog shows as rolled back");
    }
    if (statement.is("commit") || statement.is("rollback")) {
      commit(event);
    } else if (!statement.is("begin")) {
      for (BinlogTable table : tables) {
        statement
            .unloggedChangeTo(table)
            .ifPresent(
                harm -> {
                  throw table.untraceable(harm);
                });
      }
      if (tables.stream().anyMatch(statement::alters)) {
        afterAlter.run();
      }
    }
  }

  private void commit(RawEvent event) {
    mapped.clear();
    written = null;
    asOf = Collections.max(List.of(asOf, Instant.ofEpochSecond(event.time())));
  }

  private ByteBuffer body(RawEvent event) {
    if (checksums && !event.endsInChecksum()) {
      throw unreadable("an event that fails its checksum");
    }
    return event.body(checksums);
  }

  private CuboidException unreadable(String what) {
    return SqlState.WRONG_STATE.error("After " + position + " the binlog has " + what);
  }

  @Override
  public void close() {
    binlog.close();
  }
}
