package io.cuboid.server.postgres.catalog;

import static io.cuboid.server.postgres.catalog.ArrayFunctions.plain;
import static io.cuboid.server.postgres.catalog.ArrayFunctions.seeingNulls;

import io.cuboid.database.session.Metadata.Relation;
import io.cuboid.planner.parser.PostgresForm;
import io.cuboid.server.postgres.statement.PgSetting;
import io.cuboid.server.postgres.statement.SessionState;
import io.cuboid.server.postgres.type.ArrayText;
import io.cuboid.server.postgres.type.PgType;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.function.SessionFunction;
import io.cuboid.spi.function.SessionFunction.Arguments;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions about a connection, and about the rows of the catalog. */
record CatalogFunctions(VisibleObjects objects, ConnectionInfo connections) {
  private static final String OID = "oid INTEGER";
  private static final Pattern QUALIFIED =
      Pattern.compile(
          "(?:(?<schema>\"(?:[^\"]|\"\")++\"|[^\".]+)\\.)?(?<name>\"(?:[^\"]|\"\")++\"|[^\".]+)");

  /** These ask about objects that Cuboid has none of, or about sizes, which it does not report. */
  private static final List<SessionFunction> UNKNOWN =
      Stream.of(
              "pg_database_size",
              "pg_get_constraintdef",
              "pg_get_expr",
              "pg_get_function_arguments",
              "pg_get_function_result",
              "pg_get_indexdef",
              "pg_get_ruledef",
              "pg_get_serial_sequence",
              "pg_get_statisticsobjdef_columns",
              "pg_table_size",
              "shobj_description")
          .map(
              name ->
                  plain(
                      name,
                      "object ANY, ...",
                      name.endsWith("size") ? Type.BIGINT : Type.VARCHAR,
                      in -> null))
          .toList();

  List<SessionFunction> all() {
    return Stream.of(ofConnection(), ofObjects(), UNKNOWN).flatMap(List::stream).toList();
  }

  private List<SessionFunction> ofConnection() {
    return List.of(
        plain(
            "version",
            "",
            Type.VARCHAR,
            in -> "PostgreSQL " + state().get(PgSetting.SERVER_VERSION) + " (Cuboid)"),
        plain("current_database", "", Type.VARCHAR, in -> connections.database()),
        plain("current_catalog", "", Type.VARCHAR, in -> connections.database()),
        plain(
            "current_schema",
            "",
            Type.VARCHAR,
            in -> path(false).stream().findFirst().orElse(null)),
        plain(
            "current_schemas",
            "implicit BOOLEAN",
            Type.VARCHAR,
            in -> ArrayText.write(path(in.values().contains(true)))),
        plain(
            "current_setting",
            "name VARCHAR",
            Type.VARCHAR,
            in -> state().get(SessionState.require(in.text(0)))),
        plain("pg_backend_pid", "", Type.INTEGER, in -> (long) connections.own().processId()),
        signal("pg_cancel_backend", ConnectionInfo.Peer::cancel),
        signal("pg_terminate_backend", ConnectionInfo.Peer::terminate));
  }

  private List<SessionFunction> ofObjects() {
    return List.of(
        plain(
            PostgresForm.OBJECT_ID.function(),
            "type VARCHAR, object TEXT",
            Type.BIGINT,
            in -> number(in.text(0), in.text(1))),
        plain(
            PostgresForm.OBJECT_NAME.function(),
            "type VARCHAR, " + OID,
            Type.VARCHAR,
            in -> name(in.text(0), in.integer(1))),
        seeingNulls(
            "format_type", OID + ", modifier INTEGER", Type.VARCHAR, CatalogFunctions::formatType),
        plain(
            "obj_description",
            OID + ", [catalog VARCHAR]",
            Type.VARCHAR,
            in -> remark(in.integer(0), 0)),
        plain(
            "col_description",
            OID + ", column INTEGER",
            Type.VARCHAR,
            in -> remark(in.integer(0), in.integer(1))),
        plain(
            "pg_get_viewdef",
            OID + ", [pretty BOOLEAN]",
            Type.VARCHAR,
            in -> objects.relation(in.integer(0)).flatMap(objects::definition).orElse(null)),
        // So that psql's \dt lists the tables of sources too, though a query must name their
        // schema.
        plain(
            "pg_table_is_visible",
            OID,
            Type.BOOLEAN,
            in ->
                objects
                    .schemaOf(in.integer(0))
                    .map(schema -> !schema.equals("system") && !schema.equals("information_schema"))
                    .orElse(null)),
        plain(
            "pg_type_is_visible",
            OID,
            Type.BOOLEAN,
            in -> PgType.withOid(in.integer(0)).map(type -> true).orElse(null)),
        plain("pg_function_is_visible", OID, Type.BOOLEAN, in -> null),
        plain("pg_relation_is_publishable", OID, Type.BOOLEAN, in -> false),
        plain(
            "has_database_privilege",
            "database TEXT, privilege VARCHAR",
            Type.BOOLEAN,
            in -> in.text(1).equalsIgnoreCase("connect")),
        plain("pg_get_userbyid", OID, Type.VARCHAR, in -> CatalogTables.OWNER),
        plain(
            "pg_encoding_to_char",
            "encoding INTEGER",
            Type.VARCHAR,
            in -> in.integer(0) == 6 ? "UTF8" : ""),
        plain("pg_size_pretty", "bytes INTEGER", Type.VARCHAR, in -> size(in.integer(0))),
        plain(
            "quote_ident",
            "name VARCHAR",
            Type.VARCHAR,
            in -> '"' + in.text(0).replace("\"", "\"\"") + '"'));
  }

  private SessionState state() {
    return connections.own().state();
  }

  /** The schemas in which a bare name is looked up. */
  private List<String> path(boolean withCatalog) {
    return Stream.of(
            state().searchPath(),
            List.of("main", "files"),
            withCatalog ? List.of(PgCatalog.NAME) : List.<String>of())
        .flatMap(List::stream)
        .flatMap(name -> Names.find(name, objects.schemas()).stream())
        .distinct()
        .toList();
  }

  /**
   * A function such as {@code pg_cancel_backend}. It gives false for another user's connection, as
   * for one that does not exist.
   */
  private SessionFunction signal(String name, Consumer<ConnectionInfo.Peer> action) {
    return new SessionFunction(
        name,
        "pid INTEGER",
        Type.BOOLEAN,
        SessionFunction.Kind.ACTS,
        in -> {
          Optional<ConnectionInfo.Peer> peer =
              connections.peers().stream()
                  .filter(each -> each.processId() == in.integer(0))
                  .findFirst();
          peer.ifPresent(action);
          return peer.isPresent();
        });
  }

  private static @Nullable String formatType(Arguments in) {
    if (in.values().get(0) == null) {
      return null;
    }
    long modifier = in.values().get(1) == null ? -1 : in.integer(1);
    return PgType.withOid(in.integer(0)).map(type -> type.spelling(modifier)).orElse("???");
  }

  private @Nullable String remark(long oid, long column) {
    List<String> remarks = objects.relation(oid).map(objects::remarks).orElse(List.of());
    String remark = column >= 0 && column < remarks.size() ? remarks.get((int) column) : "";
    return remark.isEmpty() ? null : remark;
  }

  private long number(String type, String object) {
    if (object.matches("\\d{1,10}")) {
      return Long.parseLong(object);
    }
    Optional<Long> found =
        switch (type) {
          case "regclass" -> relation(object).map(objects::oid);
          case "regnamespace" -> Names.find(unquoted(object), objects.schemas()).map(objects::oid);
          default ->
              Stream.of(PgType.values())
                  .filter(
                      each ->
                          List.of(each.shortName(), each.spelling(-1)).contains(Names.key(object)))
                  .map(each -> (long) each.oid())
                  .findFirst();
        };
    return found.orElseThrow(
        () ->
            (type.equals("regclass") ? SqlState.UNKNOWN_TABLE : SqlState.UNKNOWN_OBJECT)
                .error("There is no " + type + " '" + object + "'"));
  }

  private Optional<Relation> relation(String written) {
    Matcher name = QUALIFIED.matcher(written);
    if (!name.matches()) {
      return Optional.empty();
    }
    String table = unquoted(name.group("name"));
    List<String> schemas =
        name.group("schema") == null ? path(true) : List.of(unquoted(name.group("schema")));
    return schemas.stream().flatMap(schema -> objects.relation(schema, table).stream()).findFirst();
  }

  /** An object that the user cannot see has only its number. */
  private String name(String type, long oid) {
    Optional<String> name =
        switch (type) {
          case "regclass" -> objects.relation(oid).map(this::shortestName);
          case "regnamespace" ->
              objects.schemas().stream()
                  .filter(schema -> objects.oid(schema) == oid)
                  .map(CatalogFunctions::quoted)
                  .findFirst();
          default -> PgType.withOid(oid).map(found -> found.spelling(-1));
        };
    return name.orElse(Long.toString(oid));
  }

  private String shortestName(Relation relation) {
    String bare = quoted(relation.name());
    return relation(bare).equals(Optional.of(relation))
        ? bare
        : quoted(relation.schema()) + "." + bare;
  }

  private static String quoted(String name) {
    return name.matches("[a-z_][a-z0-9_]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String unquoted(String name) {
    return name.matches("(?s)\".+\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }

  private static String size(long bytes) {
    double size = (double) bytes;
    Iterator<String> units = List.of("bytes", "kB", "MB", "GB", "TB", "PB").iterator();
    String unit = units.next();
    while (Math.abs(size) >= 10 * 1024 && units.hasNext()) {
      size /= 1024;
      unit = units.next();
    }
    return Math.round(size) + " " + unit;
  }
}
