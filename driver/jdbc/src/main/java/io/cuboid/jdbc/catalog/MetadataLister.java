package io.cuboid.jdbc.catalog;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.Metadata;
import io.cuboid.jdbc.value.JdbcTypes;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out the rows of one {@link MetadataRequest}. Each row maps a column's name to its value.
 */
public final class MetadataLister {
  /** The default schema, which is also where tools look for routines. */
  public static final String SCHEMA = "main";

  private static final List<String> TABLE_TYPES = List.of("SYSTEM TABLE", "TABLE", "VIEW");

  private final Metadata metadata;
  private final MetadataRequest asked;
  private final SearchPattern schemas;
  private final SearchPattern names;
  private final SearchPattern columns;
  private final List<String> warnings = new ArrayList<>();

  private MetadataLister(Metadata metadata, MetadataRequest asked) {
    this.metadata = metadata;
    this.asked = asked;
    schemas = new SearchPattern(asked.schemas());
    names = new SearchPattern(asked.names());
    columns = new SearchPattern(asked.columns());
  }

  public static Result.Rows list(Metadata metadata, MetadataRequest asked) {
    MetadataLister listings = new MetadataLister(metadata, asked);
    return new MetadataRows(
        MetadataColumns.of(asked.kind().shape()), listings.rows().toList(), listings.warnings);
  }

  private Stream<Map<String, Object>> rows() {
    return switch (asked.kind()) {
      case CATALOGS -> Stream.empty();
      case SCHEMAS -> schemas().map(schema -> Map.of("TABLE_SCHEM", schema));
      case TABLE_TYPES -> TABLE_TYPES.stream().map(type -> Map.of("TABLE_TYPE", type));
      case TABLES -> tables();
      case COLUMNS -> relations().toList().stream().flatMap(this::columns);
      case TYPES -> types();
      case PROCEDURES -> procedures().map(MetadataLister::procedureRow);
      case PROCEDURE_COLUMNS -> procedures().flatMap(this::parameters);
      case FUNCTIONS -> functions().map(MetadataLister::functionRow);
    };
  }

  private Stream<String> schemas() {
    return metadata.schemas().stream().filter(this::isAskedFor);
  }

  /** There are no catalogs, so nothing lies in one that has a name. */
  private boolean isAskedFor(String schema) {
    String catalog = asked.catalog();
    return (catalog == null || catalog.isEmpty()) && schemas.matches(schema);
  }

  private Stream<Metadata.Relation> relations() {
    return schemas()
        .flatMap(schema -> unlessBroken(schema, schemas, () -> metadata.tables(schema)).stream())
        .filter(table -> names.matches(table.name()));
  }

  private Stream<Map<String, Object>> tables() {
    List<String> types = asked.types();
    return relations()
        .filter(table -> types == null || types.stream().anyMatch(table.type()::equalsIgnoreCase))
        .sorted(Comparator.comparing(Metadata.Relation::type))
        .map(MetadataLister::tableRow);
  }

  private Stream<Map<String, Object>> columns(Metadata.Relation table) {
    String schema = table.schema();
    String name = table.name();
    List<Column> all =
        unlessBroken(schema + "." + name, names, () -> metadata.columns(schema, name));
    List<String> remarks = all.isEmpty() ? List.of() : metadata.columnRemarks(schema, name);
    return columnRows(all, remarks, Map.of("TABLE_SCHEM", schema, "TABLE_NAME", name));
  }

  /** A source that is down or a malformed file fails a listing only when asked for by name. */
  private <T> List<T> unlessBroken(String name, SearchPattern pattern, Supplier<List<T>> lookUp) {
    try {
      return lookUp.get();
    } catch (CuboidException e) {
      if (pattern.namesOne()) {
        throw e;
      }
      warnings.add(name + " is left out of the listing: " + e.getMessage());
      return List.of();
    }
  }

  private static Stream<Map<String, Object>> types() {
    return Arrays.stream(Type.Kind.values())
        .filter(kind -> kind != Type.Kind.NULL)
        .map(kind -> kind == Type.Kind.DECIMAL ? Type.decimal(Type.MAX_DIGITS, 0) : Type.of(kind))
        .sorted(Comparator.comparing(JdbcTypes::id))
        .map(TypeRows::ofType);
  }

  private Stream<Metadata.Procedure> procedures() {
    return metadata.procedures().stream()
        .filter(procedure -> isAskedFor(SCHEMA) && names.matches(procedure.name()))
        .sorted(Comparator.comparing(Metadata.Procedure::name));
  }

  private Stream<Map<String, Object>> parameters(Metadata.Procedure procedure) {
    return columnRows(
        procedure.parameters(),
        List.of(),
        Map.of(
            "PROCEDURE_SCHEM",
            SCHEMA,
            "PROCEDURE_NAME",
            procedure.name(),
            "SPECIFIC_NAME",
            procedure.name(),
            "COLUMN_TYPE",
            DatabaseMetaData.procedureColumnIn));
  }

  private Stream<String> functions() {
    FunctionRegistry functions = metadata.functions();
    return Stream.of(functions.scalarNames(), functions.aggregateNames(), functions.windowNames())
        .flatMap(Set::stream)
        .filter(name -> Character.isLetter(name.charAt(0)))
        .filter(name -> isAskedFor(SCHEMA) && names.matches(name))
        .distinct()
        .sorted();
  }

  private static Map<String, Object> procedureRow(Metadata.Procedure procedure) {
    return Map.of(
        "PROCEDURE_SCHEM", SCHEMA,
        "PROCEDURE_NAME", procedure.name(),
        "REMARKS", procedure.remarks(),
        "PROCEDURE_TYPE", DatabaseMetaData.procedureNoResult,
        "SPECIFIC_NAME", procedure.name());
  }

  private static Map<String, Object> functionRow(String name) {
    return Map.of(
        "FUNCTION_SCHEM", SCHEMA,
        "FUNCTION_NAME", name,
        "FUNCTION_TYPE", DatabaseMetaData.functionNoTable,
        "SPECIFIC_NAME", name);
  }

  private static Map<String, Object> tableRow(Metadata.Relation table) {
    Map<String, Object> row =
        new HashMap<>(
            Map.of(
                "TABLE_SCHEM",
                table.schema(),
                "TABLE_NAME",
                table.name(),
                "TABLE_TYPE",
                table.type()));
    if (!table.remarks().isEmpty()) {
      row.put("REMARKS", table.remarks());
    }
    return row;
  }

  private Stream<Map<String, Object>> columnRows(
      List<Column> all, List<String> remarks, Map<String, Object> owner) {
    return IntStream.range(0, all.size())
        .filter(index -> columns.matches(all.get(index).name()))
        .mapToObj(
            index -> {
              Map<String, Object> row = TypeRows.ofColumn(all.get(index), index + 1);
              row.putAll(owner);
              if (!remarks.isEmpty()) {
                row.put("REMARKS", remarks.get(index));
              }
              return row;
            });
  }
}
