package io.cuboid.wide.flink;

import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.change.ServerLogin;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import io.cuboid.wide.tree.JoinNode;
import io.cuboid.wide.tree.JoinTree;
import io.cuboid.wide.tree.PlanRunner;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A wide table as Flink's statements, the INSERT last. A table of MySQL is followed by Flink CDC.
 * Any other is written into the SQL.
 *
 * @param id of the wide table
 * @param revealing whether passwords are written out
 */
public record FlinkSql(
    JoinTree tree,
    String id,
    ServerLogin target,
    String table,
    PlanRunner runner,
    boolean revealing) {
  static final int MAX_WRITTEN_ROWS = 1_000;

  /**
   * The size of the range of replica server ids, of which each Flink reader of a table takes one.
   */
  private static final int SERVER_IDS = 256;

  private static final Pattern SAME_IN_FLINK =
      Pattern.compile(
          "(tiny|small|medium|big)?int|decimal|double|date|datetime|timestamp|enum|(var)?char|varbinary|(tiny|medium|long)?(text|blob)");

  static String jobName(String id) {
    return "cuboid-" + id;
  }

  /** Whether the text depends on a table's rows. */
  static boolean holdsRows(JoinTree tree) {
    return tree.nodes().stream().anyMatch(node -> log(node).isEmpty());
  }

  public List<String> statements() {
    List<String> statements = new ArrayList<>();
    settings().forEach((name, value) -> statements.add(set(name, value)));
    List<String> joined = new ArrayList<>();
    for (JoinNode node : tree.nodes()) {
      statements.add(log(node).map(log -> followed(node, log)).orElseGet(() -> written(node)));
      node.scan().columns().forEach(column -> joined.add(read(node, column)));
    }
    SinkSchema sink = SinkSchema.of(tree);
    statements.add(sink(sink));
    FlinkExpressions values = new FlinkExpressions(joined);
    String insert =
        "INSERT INTO `sink`\nSELECT "
            + sink.values().stream().map(values::of).collect(Collectors.joining(",\n  "))
            + tree.nodes().stream().map(node -> from(node, values)).collect(Collectors.joining());
    values.functions.forEach(
        (name, twin) ->
            statements.add(
                "CREATE TEMPORARY SYSTEM FUNCTION %s AS %s LANGUAGE JAVA USING JAR %s"
                    .formatted(
                        name,
                        FlinkExpressions.text(twin.className()),
                        FlinkExpressions.text(twin.jar()))));
    statements.add(insert);
    return statements;
  }

  static String set(String name, String value) {
    return "SET " + FlinkExpressions.text(name) + " = " + FlinkExpressions.text(value);
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>();
    settings.put("pipeline.name", jobName(id));
    settings.put("execution.runtime-mode", "streaming");
    // Flink CDC turns from its snapshot to the binlog only after a checkpoint.
    settings.put("execution.checkpointing.interval", "10s");
    settings.put("execution.checkpointing.min-pause", "10s");
    settings.put("restart-strategy.type", "exponential-delay");
    settings.put("restart-strategy.exponential-delay.attempts-before-reset-backoff", "10");
    settings.put("table.exec.state.ttl", "0");
    settings.put(
        "table.local-time-zone", zone(Source.of(tree.nodes().get(0).scan().table()).zone()));
    return settings;
  }

  private String from(JoinNode node, FlinkExpressions values) {
    if (node.partners().isEmpty()) {
      return "\nFROM " + name(node);
    }
    String on =
        tree.link(node).stream()
            .map(
                pair ->
                    values.of(pair.left())
                        + " = "
                        + values.of(pair.right().renumber(column -> node.offset() + column)))
            .collect(Collectors.joining(" AND "));
    return "\n" + (node.fact() ? "FULL" : "LEFT") + " JOIN " + name(node) + " ON " + on;
  }

  private static String read(JoinNode node, Column column) {
    String reference = name(node) + "." + FlinkExpressions.name(column.name());
    return column.type().equals(Type.TIMESTAMP)
        ? "CAST(" + reference + " AS TIMESTAMP(6))"
        : reference;
  }

  /** Flink CDC splits its snapshot by the primary key, so that is read too. */
  private String followed(JoinNode node, ChangeLog log) {
    Table whole = node.scan().table();
    List<Integer> key =
        log.uniqueKeys(whole).stream()
            .findFirst()
            .orElseThrow(
                () -> FlinkExpressions.refusal(node.table() + ", which has no primary key"));
    Plan.Scan scan =
        new Plan.Scan(
            whole,
            Stream.concat(node.scan().fields().stream(), key.stream()).distinct().toList(),
            Hints.NONE);
    if (node.fact()
        && node.key().stream()
            .anyMatch(
                column ->
                    scan.columns().get(column).nullable()
                        && !key.contains(scan.fields().get(column)))) {
      throw FlinkExpressions.refusal("a fact whose key may be NULL, as that of " + node.table());
    }
    List<String> declared = log.declaredTypes(scan);
    List<String> columns = new ArrayList<>();
    for (Column column : scan.columns()) {
      String type = declared.get(columns.size()).replaceFirst(" .*", "");
      boolean instant = type.equals("timestamp");
      if (!SAME_IN_FLINK.matcher(type).matches()
          || (instant
              && !Source.of(whole)
                  .zone()
                  .equals(Source.of(tree.nodes().get(0).scan().table()).zone()))) {
        throw FlinkExpressions.refusal(
            "the " + type.toUpperCase(Locale.ROOT) + " " + node.table() + "." + column.name());
      }
      columns.add(
          FlinkExpressions.name(column.name())
              + " "
              + (instant ? "TIMESTAMP_LTZ(6)" : FlinkExpressions.type(column.type())));
    }
    ServerLogin login = log.login();
    long firstId =
        (Integer.toUnsignedLong((id + node.alias()).hashCode()) % 4_000_000 + 1_000) * SERVER_IDS;
    Map<String, String> options = login("mysql-cdc", login);
    options.put("hostname", login.host());
    options.put("port", Integer.toString(login.port()));
    options.put("database-name", pattern(login.database()));
    options.put("table-name", pattern(node.table().substring(node.table().indexOf('.') + 1)));
    options.put("server-id", firstId + "-" + (firstId + SERVER_IDS - 1));
    // In any other zone, Flink CDC would give an instant shifted by that zone's offset. It would
    // also take a plus sign here for a space.
    options.put("server-time-zone", "UTC");
    options.put("jdbc.properties.sessionVariables", "time_zone='-00:00'");
    options.put("jdbc.properties.tinyInt1isBit", "false");
    options.put("jdbc.properties.sslMode", login.tls().name());
    options.put("debezium.database.ssl.mode", Names.key(login.tls().name()));
    return table(
        name(node),
        columns,
        key.stream().map(field -> whole.columns().get(field).name()).toList(),
        options);
  }

  private String written(JoinNode node) {
    List<Type> types = node.scan().types();
    List<@Nullable Object[]> rows =
        runner.firstRows(
            new Plan.Sort(
                node.scan(),
                Expr.columnsOf(types).stream()
                    .map(column -> new SortKey(column, false, false))
                    .toList()),
            MAX_WRITTEN_ROWS + 1);
    if (rows.size() > MAX_WRITTEN_ROWS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "On Flink, a table outside of MySQL may have %d rows, and %s has more"
              .formatted(MAX_WRITTEN_ROWS, node.table()));
    }
    Set<List<Object>> keys = new HashSet<>();
    for (@Nullable Object[] row : rows) {
      List<Object> key =
          node.key().stream().flatMap(column -> Stream.ofNullable(row[column])).toList();
      if (key.size() < node.key().size() ? node.fact() : !keys.add(key)) {
        throw SqlState.BAD_DATA.error(
            "%s has a missing or repeated %s: %s".formatted(node.table(), node.keyNames(), key));
      }
    }
    List<@Nullable Object[]> listed =
        rows.isEmpty() ? List.<@Nullable Object[]>of(new Object[types.size()]) : rows;
    return "CREATE TEMPORARY VIEW %s AS SELECT * FROM (VALUES\n  %s) AS t (%s)%s"
        .formatted(
            name(node),
            listed.stream()
                .map(
                    row ->
                        IntStream.range(0, row.length)
                            .mapToObj(at -> FlinkExpressions.literal(row[at], types.get(at)))
                            .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(",\n  ")),
            names(node.scan().columns().stream().map(Column::name).toList()),
            rows.isEmpty() ? " WHERE FALSE" : "");
  }

  private String sink(SinkSchema sink) {
    Map<String, String> options = login("jdbc", target);
    options.put(
        "url",
        "jdbc:mysql://%s:%d/%s?sslMode=%s&rewriteBatchedStatements=true"
            .formatted(target.host(), target.port(), target.database(), target.tls()));
    options.put("table-name", table);
    options.put("sink.buffer-flush.interval", "50ms");
    options.put("sink.buffer-flush.max-rows", "1000");
    return table(
        "`sink`",
        sink.columns().stream()
            .map(
                column ->
                    FlinkExpressions.name(column.name())
                        + " "
                        + FlinkExpressions.type(column.type()))
            .toList(),
        sink.key(),
        options);
  }

  private Map<String, String> login(String connector, ServerLogin login) {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("connector", connector);
    options.put("username", login.user());
    options.put("password", revealing ? login.password() : "***");
    return options;
  }

  private static String table(
      String name, List<String> columns, List<String> key, Map<String, String> options) {
    return "CREATE TEMPORARY TABLE %s (%s, PRIMARY KEY (%s) NOT ENFORCED) WITH (\n  %s)"
        .formatted(
            name,
            String.join(", ", columns),
            names(key),
            options.entrySet().stream()
                .map(
                    option ->
                        FlinkExpressions.text(option.getKey())
                            + " = "
                            + FlinkExpressions.text(option.getValue()))
                .collect(Collectors.joining(",\n  ")));
  }

  /** Flink CDC takes names as regular expressions. */
  private static String pattern(String name) {
    if (!name.matches("[\\p{L}\\p{N}_$-]+")) {
      throw FlinkExpressions.refusal("the name '" + name + "'");
    }
    return name.replace("$", "[$]");
  }

  private static String zone(ZoneId zone) {
    return zone.normalized() instanceof ZoneOffset offset
        ? offset.getTotalSeconds() == 0 ? "UTC" : "GMT" + offset.getId()
        : zone.getId();
  }

  private static String names(List<String> names) {
    return names.stream().map(FlinkExpressions::name).collect(Collectors.joining(", "));
  }

  private static String name(JoinNode node) {
    return FlinkExpressions.name("t_" + node.alias());
  }

  private static Optional<ChangeLog> log(JoinNode node) {
    return Source.of(node.scan().table()).changeLog();
  }
}
