package io.cuboid.columnar;

import io.cuboid.columnar.segment.StoreFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The manifest of one committed state of the database: its definitions, and the files that make up
 * each table. On disk it is {@link RootJson}.
 */
record Root(int version, List<DefinitionEntry> definitions, List<TableEntry> tables) {
  static final Root EMPTY = new Root(StoreFormat.VERSION, List.of(), List.of());

  private static final ChecksummedFile FILE = new ChecksummedFile("CUBOID-ROOT");

  Stream<SegmentEntry> segments() {
    return tables.stream().flatMap(table -> table.segments().stream());
  }

  /** The names of all the files that this state needs. */
  Stream<String> files() {
    return Stream.concat(
        segments().flatMap(SegmentEntry::files),
        definitions.stream().flatMap(entry -> Stream.ofNullable(entry.secret())));
  }

  byte[] encode() throws IOException {
    return FILE.encode(RootJson.write(this));
  }

  static Root decode(Path path, byte[] file) throws IOException {
    return RootJson.read(path, FILE.decode(path, file));
  }
}
