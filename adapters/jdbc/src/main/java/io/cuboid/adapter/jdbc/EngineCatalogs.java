package io.cuboid.adapter.jdbc;

import static java.util.stream.Collectors.joining;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds other sources' tables in an engine, through its option {@code catalogs}. */
final class EngineCatalogs {
  static final String OPTION = "catalogs";

  private static final Pattern ENTRY = Pattern.compile("\\s*([^=\\s]+)\\s*=\\s*([^=\\s]+)\\s*");

  private final Map<String, List<String>> places = new HashMap<>();

  EngineCatalogs(SourceDefinition definition) {
    String option = definition.options().get(OPTION);
    for (String entry : option == null ? new String[0] : option.split(",", -1)) {
      Matcher sides = ENTRY.matcher(entry);
      if (!sides.matches()
          || places.put(Names.key(sides.group(1)), List.of(sides.group(2).split("\\.", -1)))
              != null) {
        throw definition.refusal(
            "needs catalogs like 'shop=mysql.shop, logs=elasticsearch.default', each schema once");
      }
    }
  }

  /** The same rows and columns from the engine's own view of the table. */
  Plan locate(Plan.Scan scan, JdbcSource engine) {
    Table table = scan.table();
    if (scan.hints().noPushdown()) {
      throw new UnsupportedPushdown("no_pushdown keeps all the work in Cuboid");
    }
    if (table instanceof JdbcTable own && own.source() == engine) {
      return scan;
    }
    JdbcTable twin = engineTable(table.qualifiedName(), engine);
    List<String> names = twin.columns().stream().map(Column::name).toList();
    List<Integer> fields = new ArrayList<>();
    for (Column column : scan.columns()) {
      String label = "'" + column.name() + "' of " + table.qualifiedName();
      if (column.type().equals(Type.REAL)
          && table instanceof JdbcTable origin
          && origin.source().dialect().has(DialectFeature.PRINTS_SHORT_REALS)) {
        throw new UnsupportedPushdown("the engine would read only six digits of " + label);
      }
      int field =
          Names.find(column.name(), names)
              .map(names::indexOf)
              .orElseThrow(() -> new UnsupportedPushdown("the engine does not see " + label));
      RemoteColumn seen = twin.column(field);
      Type type = seen.column().type();
      if (seen.comparableForm() == null
          || !(type.equals(column.type()) || (type.isInteger() && column.type().isInteger()))) {
        throw new UnsupportedPushdown("the engine does not see " + label + " as " + column.type());
      }
      ZoneId zone = Source.of(table).zone();
      if (type.equals(Type.TIMESTAMP) && !zone.normalized().equals(ZoneOffset.UTC)) {
        throw new UnsupportedPushdown(
            "the engine would not read " + label + " in the time zone " + zone);
      }
      fields.add(field);
    }
    return new Plan.Project(
        new Plan.Scan(twin, fields, scan.hints()),
        Expr.columnsOf(scan.types()),
        scan.columns().stream().map(Column::name).toList());
  }

  private JdbcTable engineTable(String qualifiedName, JdbcSource engine) {
    String[] parts = qualifiedName.split("\\.", 2);
    List<String> place = parts.length < 2 ? null : places.get(Names.key(parts[0]));
    if (place == null) {
      throw new UnsupportedPushdown(
          "its option catalogs does not say where it sees " + qualifiedName);
    }
    String from =
        Stream.concat(place.stream(), Stream.of(parts[1]))
            .map(engine.dialect()::quote)
            .collect(joining("."));
    return engine.relation(qualifiedName, from, ZoneOffset.UTC);
  }
}
