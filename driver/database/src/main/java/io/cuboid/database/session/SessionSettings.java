package io.cuboid.database.session;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.engine.ExecutionOptions;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.ScanListener;
import io.cuboid.spi.type.Names;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What {@code SET} changes for one session. */
final class SessionSettings {
  private static final int MAX_BATCH_ROWS = 65_536;
  private static final int MOST_GROUPING_SETS = 1 << 20;
  private static final Pattern HADOOP = Pattern.compile("(hive|mapred|mapreduce|tez|spark)\\..*");

  private final SessionVariables variables = new SessionVariables();
  private final SessionValues sessionValues = new SessionValues();
  private final Map<String, String> initial;
  private final Settings connection;
  private volatile ScanListener listener = ScanListener.NONE;
  private volatile String engine = "";
  private volatile int threads;
  private volatile int batchRows = ExecutionOptions.DEFAULT_BATCH_ROWS;
  private volatile int maxGroupingSets = 4096;

  SessionSettings(Settings connection) {
    this.connection = connection;
    threads = connection.threads();
    initial = all();
  }

  SessionVariables variables() {
    return variables;
  }

  Settings connection() {
    return connection;
  }

  void setListener(ScanListener listener) {
    this.listener = listener;
  }

  /** Those of a new session, with the same listener. */
  SessionSettings reset() {
    SessionSettings fresh = new SessionSettings(connection);
    fresh.listener = listener;
    return fresh;
  }

  SessionValues sessionValues() {
    return sessionValues;
  }

  int maxGroupingSets() {
    return maxGroupingSets;
  }

  ExecutionOptions executionOptions(Cancellation cancellation) {
    return new ExecutionOptions(threads, batchRows, cancellation, listener);
  }

  /** Every setting, by name. */
  Map<String, String> all() {
    return Map.of(
        StatementContext.REMOTE_ENGINE,
        engine,
        "threads",
        Integer.toString(threads),
        "batch_rows",
        Integer.toString(batchRows),
        "max_grouping_sets",
        Integer.toString(maxGroupingSets),
        "variables",
        Boolean.toString(variables.enabled()));
  }

  /** Makes the assignment, and returns its warnings. */
  List<String> apply(Command.Assignment assignment, boolean inTransaction, ZoneId zone) {
    if (assignment instanceof Command.SetVariable set) {
      variables.set(set.variable(), set.value());
      return List.of();
    }
    if (assignment instanceof Command.SetSessionValue set) {

      if (!set.local()) {
        sessionValues.set(set.name().key(), set.value());
      } else if (inTransaction) {
        sessionValues.setLocal(set.name().key(), set.value());
      } else {
        return List.of(
            "SET LOCAL lasts until the transaction ends, and none is open; first BEGIN, or turn auto-commit off");
      }
      return List.of();
    }
    if (assignment instanceof Command.Reset reset) {
      Name name = reset.name().orElseThrow();
      sessionValues.set(name.key(), Optional.empty());
      String value = initial.get(name.key());
      return value == null
          ? List.of()
          : apply(new Command.SetSetting(name, value), inTransaction, zone);
    }
    Command.SetSetting set = (Command.SetSetting) assignment;
    String name = set.setting().key();
    switch (name) {
      case "threads" -> threads = Settings.count(name, set.value(), Settings.MAX_THREADS);
      case "batch_rows" -> batchRows = Settings.count(name, set.value(), MAX_BATCH_ROWS);
      case "max_grouping_sets", "hive.new.job.grouping.set.cardinality" ->
          maxGroupingSets = Settings.count(name, set.value(), MOST_GROUPING_SETS);
      case StatementContext.REMOTE_ENGINE -> engine = set.value();
      case "variables" -> variables.enable(Settings.flag(name, set.value()));
      case "spark.sql.session.timezone", "hive.local.time.zone" -> requireZone(set, zone);
      default -> {
        return List.of(unknown(set.setting()));
      }
    }
    return List.of();
  }

  /** A session has no zone of its own, and to ignore one would put rows on the wrong day. */
  private static void requireZone(Command.SetSetting set, ZoneId zone) {
    if (!names(set.value(), zone)) {
      throw set.setting()
          .error(
              SqlState.NOT_SUPPORTED,
              "A session cannot have the zone '%s' while the database's is %s; remove this SET, or write SET DATABASE %s"
                  .formatted(set.value(), zone, CatalogSnapshot.TIME_ZONE));
    }
  }

  private static boolean names(String text, ZoneId zone) {
    try {
      return ZoneId.of(text).getRules().equals(zone.getRules());
    } catch (DateTimeException e) {
      return false;
    }
  }

  /** A warning for the tuning that opens a Hive script, and an error for anything else. */
  private String unknown(Name setting) {
    String name = setting.key();
    if (HADOOP.matcher(name).matches()) {
      return "The setting " + setting.text() + " means nothing to Cuboid and was ignored";
    }

    String hint = Names.suggestion(name, all().keySet());
    if (name.equals(CatalogSnapshot.TIME_ZONE) || name.equals("timezone")) {
      hint = "; write SET DATABASE " + CatalogSnapshot.TIME_ZONE;
    } else if (Settings.Property.named(name).isPresent()) {
      hint = "; it is a connection property, so put it in the URL";
    }
    throw setting.error(
        SqlState.UNKNOWN_OBJECT, "A session has no setting '" + setting.text() + "'" + hint);
  }
}
