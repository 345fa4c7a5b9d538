package io.cuboid.server.postgres.catalog;

import io.cuboid.database.session.Metadata.Relation;
import io.cuboid.server.postgres.statement.PgSetting;
import io.cuboid.server.postgres.statement.SessionState;
import io.cuboid.server.postgres.type.PgType;
import io.cuboid.spi.type.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog}, with the columns that clients read. */
final class CatalogTables {
  static final String OWNER = "cuboid";

  private static final List<CatalogTableSpec> FILLED =
      List.of(
          CatalogTableSpec.of("pg_namespace", "oid=0 nspname nspowner=10 nspacl")
              .holding(CatalogTables::schemas),
          CatalogTableSpec.of(
                  "pg_class",
                  """
                  oid=0 relname relnamespace=0 reltype=0 reloftype=0 relowner=10 relam=0
                  reltablespace=0 relpages=0 reltuples=-1 reltoastrelid=0 relhasindex=false
                  relisshared=false relpersistence=p relkind relchecks=0 relhasrules=false
                  relhastriggers=false relhassubclass=false relrowsecurity=false
                  relforcerowsecurity=false relispopulated=true relreplident=n
                  relispartition=false relacl reloptions relpartbound
                  """)
              .holding("relnamespace", CatalogTables::classes),
          CatalogTableSpec.of(
                  "pg_attribute",
                  """
                  attrelid=0 attname atttypid=0 attstattarget=-1 attlen=0 attnum=0 attndims=0
                  atttypmod=-1 attstorage=p attcompression= attnotnull=false atthasdef=false
                  attidentity= attgenerated= attisdropped=false attislocal=true attinhcount=0
                  attcollation=0 attacl attoptions attfdwoptions
                  """)
              .holding("attrelid", CatalogTables::attributes),
          CatalogTableSpec.of("pg_description", "objoid=0 classoid=1259 objsubid=0 description")
              .holding(CatalogTables::descriptions),
          CatalogTableSpec.of(
                  "pg_type",
                  """
                  oid=0 typname typnamespace=11 typowner=10 typlen=0 typtype=b typisdefined=true
                  typdelim=, typrelid=0 typelem=0 typarray=0 typinput typnotnull=false
                  typbasetype=0 typtypmod=-1 typndims=0 typcollation=0 typdefault typacl
                  """)
              .holding(catalog -> Stream.of(PgType.values()).map(CatalogTables::type)),
          CatalogTableSpec.of(
                  "pg_database",
                  """
                  oid=1 datname datdba=10 encoding=6 datcollate=C datctype=C datistemplate=false
                  datallowconn=true datconnlimit=-1 dattablespace=1663 datacl
                  """)
              .holding(catalog -> Stream.of(Map.of("datname", catalog.connections().database()))),
          CatalogTableSpec.of(
                  "pg_tablespace", "oid=1663 spcname=pg_default spcowner=10 spcacl spcoptions")
              .holding(catalog -> Stream.of(Map.of())),
          CatalogTableSpec.of("pg_tables", "schemaname tablename tableowner=" + OWNER)
              .holding(catalog -> named(catalog, "r", "tablename")),
          CatalogTableSpec.of("pg_views", "schemaname viewname definition viewowner=" + OWNER)
              .holding(catalog -> named(catalog, "v", "viewname")),
          CatalogTableSpec.of("pg_settings", "name setting").holding(CatalogTables::settings),
          CatalogTableSpec.of(
                  "pg_stat_activity", "datid=1 datname pid=0 usename application_name state")
              .holding(CatalogTables::activity));

  /**
   * Tables without rows, for what Cuboid lacks or keeps elsewhere. A line that starts with a space
   * continues the one before.
   */
  private static final String EMPTY =
      """
      pg_am oid=0 amname amtype
      pg_attrdef oid=0 adrelid=0 adnum=0 adbin
      pg_auth_members roleid=0 member=0 grantor=0 admin_option=false
      pg_collation oid=0 collname collnamespace=0
      pg_constraint oid=0 conname connamespace=0 contype condeferrable=false condeferred=false
        convalidated=true conrelid=0 contypid=0 conindid=0 conparentid=0 confrelid=0 confupdtype
        confdeltype confmatchtype conkey confkey conbin
      pg_depend classid=0 objid=0 objsubid=0 refclassid=0 refobjid=0 refobjsubid=0 deptype
      pg_enum oid=0 enumtypid=0 enumsortorder=0 enumlabel
      pg_extension oid=0 extname extnamespace=0 extversion
      pg_index indexrelid=0 indrelid=0 indnatts=0 indnkeyatts=0 indisunique=false
        indisprimary=false indisclustered=false indisvalid=true indisreplident=false indkey
        indoption indexprs indpred
      pg_inherits inhrelid=0 inhparent=0 inhseqno=0 inhdetachpending=false
      pg_matviews schemaname matviewname matviewowner definition
      pg_policy oid=0 polname polrelid=0 polcmd polpermissive=true polroles polqual polwithcheck
      pg_proc oid=0 proname pronamespace=0 proowner=0 prokind prorettype=0 proargtypes
        proallargtypes proargmodes proargnames
      pg_publication oid=0 pubname puballtables=false
      pg_publication_rel oid=0 prpubid=0 prrelid=0
      pg_rewrite oid=0 rulename ev_class=0 ev_enabled
      pg_roles oid=0 rolname rolsuper=false rolinherit=false rolcreaterole=false rolcreatedb=false
        rolcanlogin=false rolreplication=false rolconnlimit=0 rolvaliduntil rolbypassrls=false
      pg_sequence seqrelid=0 seqtypid=0 seqstart=0 seqincrement=0 seqmax=0 seqmin=0 seqcache=0
        seqcycle=false
      pg_statistic_ext oid=0 stxrelid=0 stxname stxnamespace=0 stxstattarget=0 stxkeys stxkind
      pg_trigger oid=0 tgrelid=0 tgname tgenabled tgisinternal=false
      """;

  private static final Map<String, CatalogTableSpec> ALL =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    FILLED.forEach(layout -> ALL.put(layout.name(), layout));
    for (String table : EMPTY.strip().split("\n(?! )", -1)) {
      String[] parts = table.split(" ", 2);
      ALL.put(parts[0], CatalogTableSpec.of(parts[0], parts[1]));
    }
  }

  private CatalogTables() {}

  static List<String> names() {
    return List.copyOf(ALL.keySet());
  }

  static Optional<CatalogTableSpec> named(String name) {
    return Optional.ofNullable(ALL.get(name));
  }

  static List<Column> columns(String table) {
    return named(table).orElseThrow().columns();
  }

  private static Stream<Map<String, Object>> schemas(PgCatalog catalog) {
    VisibleObjects objects = catalog.objects();
    return objects.schemas().stream()
        .map(schema -> Map.of("oid", objects.oid(schema), "nspname", schema));
  }

  private static Stream<Map<String, Object>> classes(PgCatalog catalog, LongPredicate schemas) {
    VisibleObjects objects = catalog.objects();
    return objects
        .relations(schemas)
        .map(
            relation ->
                Map.of(
                    "oid", objects.oid(relation),
                    "relname", relation.name(),
                    "relnamespace", objects.oid(relation.schema()),
                    "relkind", kind(relation)));
  }

  private static String kind(Relation relation) {
    return relation.type().equals("VIEW") ? "v" : "r";
  }

  private static Stream<Map<String, Object>> named(PgCatalog catalog, String kind, String column) {
    VisibleObjects objects = catalog.objects();
    return objects
        .relations(any -> true)
        .filter(relation -> kind(relation).equals(kind))
        .map(
            relation -> {
              Map<String, Object> row =
                  new HashMap<>(Map.of("schemaname", relation.schema(), column, relation.name()));
              objects.definition(relation).ifPresent(text -> row.put("definition", text));
              return row;
            });
  }

  private static Stream<Map<String, Object>> attributes(PgCatalog catalog, LongPredicate tables) {
    VisibleObjects objects = catalog.objects();
    List<Relation> relations = objects.relationsNumbered(tables);
    return relations.stream()
        .flatMap(
            relation -> {
              List<Column> columns = objects.columns(relation, relations.size() > 1);
              return IntStream.range(0, columns.size())
                  .mapToObj(index -> attribute(objects.oid(relation), index, columns.get(index)));
            });
  }

  private static Map<String, Object> attribute(long table, int index, Column column) {
    PgType type = PgType.of(column.type());
    return Map.of(
        "attrelid", table,
        "attname", column.name(),
        "attnum", index + 1,
        "atttypid", type.oid(),
        "attlen", type.length(),
        "atttypmod", PgType.modifier(column.type()),
        "attnotnull", !column.nullable());
  }

  /** Only cubes and their members have comments. */
  private static Stream<Map<String, Object>> descriptions(PgCatalog catalog) {
    VisibleObjects objects = catalog.objects();
    return objects
        .relations(schema -> schema == objects.oid("main"))
        .flatMap(
            relation -> {
              List<String> remarks = objects.remarks(relation);
              return IntStream.range(0, remarks.size())
                  .filter(index -> !remarks.get(index).isEmpty())
                  .mapToObj(
                      index ->
                          Map.of(
                              "objoid", objects.oid(relation),
                              "objsubid", index,
                              "description", remarks.get(index)));
            });
  }

  private static Map<String, Object> type(PgType type) {
    return Map.of(
        "oid", type.oid(),
        "typname", type.shortName(),
        "typlen", type.length(),
        "typinput", type.shortName() + "in");
  }

  private static Stream<Map<String, Object>> settings(PgCatalog catalog) {
    SessionState state = catalog.connections().own().state();
    return Stream.of(PgSetting.values())
        .map(setting -> Map.of("name", setting.spelling(), "setting", state.get(setting)));
  }

  private static Stream<Map<String, Object>> activity(PgCatalog catalog) {
    return catalog.connections().peers().stream()
        .map(
            peer ->
                Map.of(
                    "datname", catalog.connections().database(),
                    "pid", peer.processId(),
                    "usename", peer.user(),
                    "application_name", peer.state().get(PgSetting.APPLICATION_NAME),
                    "state", peer.isBusy() ? "active" : "idle"));
  }
}
