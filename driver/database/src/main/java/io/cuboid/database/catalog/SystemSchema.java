package io.cuboid.database.catalog;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.segment.ColumnSummary;
import io.cuboid.database.access.AccessListings;
import io.cuboid.database.access.ReportRights;
import io.cuboid.database.access.Rights;
import io.cuboid.database.catalog.Listing.Row;
import io.cuboid.database.rollup.RollupListing;
import io.cuboid.database.wide.WideStatements;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The schema {@code system}: Cuboid's own listings. */
final class SystemSchema {
  private static final String TABLE_NAME = "table_name";

  private SystemSchema() {}

  static Listings of(Schemas schemas, Schemas.Setup setup) {
    Definitions definitions = schemas.definitions();
    Rights rights = schemas.asker().rights();
    return new Listings(
        Schemas.SYSTEM,
        Stream.of(
                List.of(
                    settings(definitions, setup.settings()),
                    tables(definitions, rights),
                    columns(definitions, rights),
                    forAdmins(FileListing.of(schemas), rights),
                    forAdmins(RollupListing.of(schemas), rights),
                    new ReportRights(rights, definitions).listing(),
                    setup.queries().listing(rights, definitions.zone())),
                new CubeListings(schemas).all(),
                WideStatements.listings(schemas).stream()
                    .map(listing -> forAdmins(listing, rights))
                    .toList(),
                new AccessListings(rights, definitions, setup.audit()).all())
            .flatMap(List::stream)
            .toList());
  }

  /** Sizes and errors tell of rows that a user may not see. */
  private static Listing forAdmins(Listing listing, Rights rights) {
    return rights.isAdmin()
        ? listing
        : new Listing(listing.name(), listing.columns(), wanted -> Stream.empty());
  }

  private static Listing settings(Definitions definitions, Map<String, String> sessionSettings) {
    Map<String, String> settings = new TreeMap<>(sessionSettings);
    settings.put(Definitions.TIME_ZONE, definitions.zone().getId());
    return new Listing(
        "settings",
        Listing.texts("name", "value"),
        wanted -> settings.entrySet().stream().map(each -> Row.of(each.getKey(), each.getValue())));
  }

  private static Listing tables(Definitions definitions, Rights rights) {
    return new Listing(
        "tables",
        List.of(
            text(TABLE_NAME),
            count("rows"),
            count("deleted_rows"),
            count("segments"),
            count("bytes")),
        wanted ->
            stored(definitions, rights, wanted)
                .map(
                    table ->
                        Row.of(
                            table.name(),
                            table.rows(),
                            table.deletedRows(),
                            (long) table.segmentCount(),
                            table.bytes())));
  }

  private static Listing columns(Definitions definitions, Rights rights) {
    return new Listing(
        "columns",
        List.of(
            text(TABLE_NAME), text("column_name"), text("type"), count("bytes"), text("encodings")),
        wanted ->
            stored(definitions, rights, wanted)
                .flatMap(
                    table ->
                        IntStream.range(0, table.columns().size())
                            .mapToObj(field -> column(table, field))));
  }

  private static Row column(StoredTable table, int field) {
    Column column = table.columns().get(field);
    ColumnSummary summary = table.summary(field);
    return Row.of(
        table.name(),
        column.name(),
        column.type().toString(),
        summary.bytes(),
        String.join(", ", summary.encodings()));
  }

  private static Stream<StoredTable> stored(
      Definitions definitions, Rights rights, Listing.Wanted wanted) {
    return definitions.tables().tableNames().stream()
        .filter(name -> rights.controls(name) && wanted.test(TABLE_NAME, name))
        .flatMap(name -> definitions.tables().storedTable(name).stream());
  }

  private static Column text(String name) {
    return new Column(name, Type.VARCHAR, false);
  }

  private static Column count(String name) {
    return new Column(name, Type.BIGINT, false);
  }
}
