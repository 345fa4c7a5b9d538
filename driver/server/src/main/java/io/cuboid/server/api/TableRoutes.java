package io.cuboid.server.api;

import io.cuboid.database.session.Metadata;
import io.cuboid.database.session.SqlQuoting;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The routes that list and describe what the user can explore. */
final class TableRoutes {
  private static final String MAIN = "main";
  private static final Set<String> LISTINGS = Set.of("system", "information_schema");
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-zA-Z_]\\w*");

  /** {@code table} is what the other routes take. */
  private record Entry(String table, String schema, String name, String kind, String comment) {}

  /**
   * The role is {@code dimension}, {@code measure} or {@code metric} in a cube, and otherwise
   * {@code column}.
   */
  private record Field(String name, String type, String role, String comment) {}

  private record Hierarchy(String name, List<String> levels) {}

  /** A column that the user may ask for. */
  private record Restricted(String name, boolean requested) {}

  private record Description(
      List<Field> columns,
      @Nullable String time,
      List<String> periods,
      List<Hierarchy> hierarchies,
      List<Restricted> restricted) {}

  private TableRoutes() {}

  /** A source that is down is left out with a warning. */
  static Object list(ApiCall call) {
    Metadata metadata = call.session().metadata();
    List<Entry> tables = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    for (String schema : metadata.schemas()) {
      try {
        if (!LISTINGS.contains(Names.key(schema))) {
          metadata.tables(schema).stream()
              .filter(relation -> !relation.remarks().startsWith("Rollup"))
              .map(TableRoutes::entry)
              .forEach(tables::add);
        }
      } catch (CuboidException e) {
        warnings.add("The tables of '" + schema + "' are left out: " + e.getMessage());
      }
    }
    return Map.of("tables", tables, "warnings", warnings);
  }

  private static Entry entry(Metadata.Relation relation) {
    String table =
        relation.schema().equals(MAIN) && PLAIN_NAME.matcher(relation.name()).matches()
            ? relation.name()
            : SqlQuoting.name(relation.schema()) + "." + SqlQuoting.name(relation.name());
    String kind = relation.remarks().startsWith("Cube") ? "cube" : Names.key(relation.type());
    return new Entry(table, relation.schema(), relation.name(), kind, comment(relation.remarks()));
  }

  static Object describe(ApiCall call) {
    Metadata metadata = call.session().metadata();
    Metadata.Place place = metadata.resolve(call.body().text("table"));
    String schema = Names.key(place.schema());
    String name = Names.key(place.name());
    List<Column> columns = metadata.columns(schema, place.name());
    List<String> remarks = metadata.columnRemarks(schema, name);
    List<Field> fields = new ArrayList<>();
    for (Column column : columns) {
      String remark = remarks.isEmpty() ? "column" : remarks.get(fields.size());
      fields.add(
          new Field(
              column.name(),
              column.type().toString(),
              Names.key(remark.split(":", 2)[0]),
              comment(remark)));
    }
    List<Restricted> restricted = metadata.isAdmin() ? List.of() : restricted(call, schema, name);
    return remarks.isEmpty()
        ? new Description(fields, null, List.of(), List.of(), restricted)
        : new Description(
            fields,
            time(call, name, fields),
            periods(call, name),
            hierarchies(call, name),
            restricted);
  }

  private static String comment(String remark) {
    int colon = remark.indexOf(':');
    return colon < 0 ? "" : remark.substring(colon + 1).strip();
  }

  private static @Nullable String time(ApiCall call, String cube, List<Field> fields) {
    List<String> time =
        call.column(
            "SELECT time_dimension FROM system.cubes WHERE lower(cube_name) = ? AND time_dimension IS NOT NULL",
            cube);
    return fields.stream()
        .map(Field::name)
        .filter(name -> time.stream().anyMatch(name::equalsIgnoreCase))
        .findFirst()
        .orElse(null);
  }

  private static List<String> periods(ApiCall call, String cube) {
    return call.column(
        "SELECT dimension FROM system.periods WHERE lower(cube_name) = ? ORDER BY level", cube);
  }

  private static List<Hierarchy> hierarchies(ApiCall call, String cube) {
    Map<String, List<String>> levels = new LinkedHashMap<>();
    for (Map<String, @Nullable String> level :
        call.records(
            "SELECT * FROM system.hierarchies WHERE lower(cube_name) = ? ORDER BY 2, 3", cube)) {
      levels
          .computeIfAbsent(String.valueOf(level.get("hierarchy_name")), name -> new ArrayList<>())
          .add(String.valueOf(level.get("dimension")));
    }
    return levels.entrySet().stream()
        .map(each -> new Hierarchy(each.getKey(), each.getValue()))
        .toList();
  }

  private static List<Restricted> restricted(ApiCall call, String schema, String table) {
    String columnsOf =
        "SELECT column_name FROM system.%s WHERE table_schema = ? AND table_name = ?";
    List<String> pending =
        call.column(
            columnsOf.formatted("access_requests") + " AND state = 'pending'", schema, table);
    return call.column(columnsOf.formatted("restricted"), schema, table).stream()
        .map(name -> new Restricted(name, pending.contains(name)))
        .toList();
  }
}
