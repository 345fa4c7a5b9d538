package io.cuboid.server.postgres.statement;

import io.cuboid.database.session.Session;
import io.cuboid.spi.error.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A connection's settings and its transaction block. Each write commits by itself, so a block
 * refuses writes, and rolling one back restores only the settings.
 */
public final class SessionState {
  private static final int MOST_SAVEPOINTS = 10_000;
  private static final Pattern SCHEMA = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^,\\s]+");

  private final Session session;
  private final Map<PgSetting, String> defaults = new EnumMap<>(PgSetting.class);
  private final Map<PgSetting, String> reported = new EnumMap<>(PgSetting.class);

  /** The start of the block and then its savepoints; none outside a block. */
  private final List<Savepoint> savepoints = new ArrayList<>();

  private volatile Chosen chosen;
  private boolean failed;

  /** What holds now, and what will hold once the block is committed. */
  private record Chosen(Map<PgSetting, String> now, Map<PgSetting, String> lasting) {
    Chosen with(PgSetting setting, String value, boolean local) {
      return new Chosen(with(now, setting, value), local ? lasting : with(lasting, setting, value));
    }

    private static Map<PgSetting, String> with(
        Map<PgSetting, String> all, PgSetting key, String value) {
      Map<PgSetting, String> changed = new EnumMap<>(all);
      changed.put(key, value);
      return changed;
    }
  }

  private record Savepoint(String name, Chosen chosen, Runnable restoreLocalValues) {}

  /** {@code asked} has the settings of the client's first message. */
  public SessionState(Session session, Map<String, String> asked) {
    this.session = session;
    Stream.of(PgSetting.values()).forEach(setting -> defaults.put(setting, setting.initial()));
    asked.forEach((name, value) -> defaults.put(require(name), require(name).given(value)));
    chosen = new Chosen(defaults, defaults);
    choose(chosen);
  }

  public static PgSetting require(String name) {
    return PgSetting.named(name)
        .orElseThrow(() -> SqlState.UNKNOWN_OBJECT.error("There is no setting '" + name + "'"));
  }

  public String get(PgSetting setting) {
    if (setting == PgSetting.TIMEZONE) {
      return session.timeZone().getId().replaceFirst("^Z$", "UTC");
    }
    boolean follows = setting == PgSetting.TRANSACTION_READ_ONLY && !inBlock();
    return Objects.requireNonNull(
        chosen.now().get(follows ? PgSetting.DEFAULT_TRANSACTION_READ_ONLY : setting));
  }

  /** Without a value, it gets the one that it had at the login. */
  void set(PgSetting setting, Optional<String> value, boolean local) {
    String given = value.map(setting::given).orElse(defaults.get(setting));
    if (inBlock() || !local) {
      choose(chosen.with(setting, Objects.requireNonNull(given), local));
    }
  }

  void resetAll() {
    choose(new Chosen(defaults, defaults));
  }

  public List<String> searchPath() {
    return SCHEMA
        .matcher(get(PgSetting.SEARCH_PATH))
        .results()
        .map(name -> name.group(1) == null ? name.group() : name.group(1).replace("\"\"", "\""))
        .toList();
  }

  /** Zero stands for no limit. */
  public Duration statementTimeout() {
    String value = get(PgSetting.STATEMENT_TIMEOUT).toLowerCase(Locale.ROOT);
    String digits = value.replaceAll("\\D", "");
    long count = Math.min(Long.parseLong(digits), Integer.MAX_VALUE);
    Duration timeout =
        switch (value.substring(digits.length()).strip()) {
          case "s" -> Duration.ofSeconds(count);
          case "min" -> Duration.ofMinutes(count);
          case "h" -> Duration.ofHours(count);
          default -> Duration.ofMillis(count);
        };
    return Collections.min(List.of(timeout, Duration.ofDays(365)));
  }

  public boolean wantsWarnings() {
    return !get(PgSetting.CLIENT_MIN_MESSAGES).equalsIgnoreCase("error");
  }

  /**
   * The reported settings whose values have changed since the client was last sent a
   * ParameterStatus.
   */
  public Map<PgSetting, String> unreportedChanges() {
    Map<PgSetting, String> news = new EnumMap<>(PgSetting.class);
    for (PgSetting setting : PgSetting.values()) {
      // The zone is reported once, since reading it takes a look at the disk, which no statement
      // should pay for.
      boolean told = setting == PgSetting.TIMEZONE && reported.containsKey(setting);
      if (setting.isReported() && !told && !get(setting).equals(reported.get(setting))) {
        news.put(setting, get(setting));
      }
    }
    reported.putAll(news);
    return news;
  }

  public boolean inBlock() {
    return !savepoints.isEmpty();
  }

  public boolean hasFailed() {
    return failed;
  }

  /** Notes an error, after which a block takes nothing but its end. */
  public void fail() {
    failed = inBlock();
  }

  void begin() {
    if (!inBlock()) {
      String readOnly = get(PgSetting.TRANSACTION_READ_ONLY);
      mark("");
      choose(chosen.with(PgSetting.TRANSACTION_READ_ONLY, readOnly, true));
    }
  }

  void end(boolean commit) {
    if (inBlock()) {
      Map<PgSetting, String> kept = (commit ? chosen : savepoints.get(0).chosen()).lasting();
      savepoints.clear();
      failed = false;
      choose(new Chosen(kept, kept));
    }
  }

  void savepoint(String name) {
    requireBlock();
    if (savepoints.size() > MOST_SAVEPOINTS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A transaction can have at most " + MOST_SAVEPOINTS + " savepoints");
    }
    mark(name);
  }

  private void mark(String name) {
    savepoints.add(new Savepoint(name, chosen, session.sessionValues().markLocal()));
  }

  void release(String name) {
    savepoints.subList(find(name), savepoints.size()).clear();
  }

  void rollBackTo(String name) {
    int index = find(name);
    savepoints.subList(index + 1, savepoints.size()).clear();
    failed = false;
    savepoints.get(index).restoreLocalValues().run();
    choose(savepoints.get(index).chosen());
  }

  private int find(String name) {
    requireBlock();
    for (int index = savepoints.size() - 1; index > 0; index--) {
      if (savepoints.get(index).name().equals(name)) {
        return index;
      }
    }
    throw SqlState.UNKNOWN_SAVEPOINT.error("There is no savepoint '" + name + "'");
  }

  private void requireBlock() {
    if (!inBlock()) {
      throw SqlState.NO_TRANSACTION.error("A savepoint needs a transaction block");
    }
  }

  private void choose(Chosen next) {
    chosen = next;
    session.setAutoCommit(!inBlock());
    session.setSearchPath(searchPath());
    session.setReadOnly(get(PgSetting.TRANSACTION_READ_ONLY).equals("on"));
  }
}
