package io.cuboid.database.session;

import io.cuboid.planner.statement.Lexeme;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A session's variables. A {@code ${name}} becomes a literal, or part of the one that it stands in,
 * so no value can ever be read as SQL.
 */
final class SessionVariables {
  private static final String RUN_DATE = "run_date";
  private static final String MONTH_BEFORE = "DP_FIRST_DAY_PRE_MONTH_Y_m_d";
  private static final Pattern DAYS_AGO = Pattern.compile("(?i)DP_(\\d{1,5})_DAYS?_AGO_Y_m_d");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\d_.:]+");
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:(" + NAME.pattern() + ")})?");
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d{1,18})?");

  private final Map<String, String> values = new ConcurrentHashMap<>();
  private volatile boolean enabled;

  boolean enabled() {
    return enabled;
  }

  void enable(boolean on) {
    enabled = on;
  }

  void set(Name name, String value) {
    if (!NAME.matcher(name.text()).matches()) {
      throw name.error(
          SqlState.SYNTAX_ERROR, "A variable's name has only letters, digits and _ . :");
    }
    if (name.is(RUN_DATE)) {
      runDate(value);
    }
    values.put(name.key(), value);
    enabled = true;
  }

  /** The statement with its variables filled in. Comments and quoted names hold none. */
  String substitute(String sql, Supplier<LocalDate> today) {
    if (!sql.contains("${") || !appliesTo(sql)) {
      return sql;
    }
    StringBuilder filled = new StringBuilder();
    Matcher reference = REFERENCE.matcher(sql);
    int copied = 0;
    boolean found = reference.find();
    for (Lexeme lexeme : Lexeme.all(sql)) {
      for (; found && reference.start() < lexeme.end(); found = reference.find()) {
        if (lexeme.isBlank() || lexeme.kind() == Lexeme.Kind.QUOTED_NAME) {
          continue;
        }
        filled.append(sql, copied, reference.start());
        boolean escaped = reference.group().startsWith("$$");
        filled.append(escaped ? "${" : spell(value(sql, reference, today), lexeme.kind()));
        copied = reference.end();
      }
    }
    return filled.append(sql, copied, sql.length()).toString();
  }

  /** In a source's options, {@code ${NAME}} means the environment and is stored as typed. */
  private boolean appliesTo(String sql) {
    StringBuilder opening = new StringBuilder();
    for (Lexeme lexeme : Lexeme.all(sql)) {
      if (lexeme.kind() == Lexeme.Kind.WORD) {
        opening.append(Names.key(lexeme.in(sql))).append(' ');
      } else if (!lexeme.isBlank()) {
        break;
      }
    }
    String words = opening.toString();
    return words.startsWith("set variable ")
        || (enabled && !words.matches("create (or replace )?source .*"));
  }

  private static String spell(String value, Lexeme.Kind within) {
    String quoted = value.replace("'", "''");
    return switch (within) {
      case TEXT, UNCLOSED -> quoted;
      // As code units, so that a backslash just before it cannot undo the escaping.
      case ESCAPED_TEXT -> value.replace("\\", "\\u005c").replace("'", "\\u0027");
      // The spaces keep it from joining the word or the sign before it.
      default -> NUMBER.matcher(value).matches() ? " " + value + " " : " '" + quoted + "' ";
    };
  }

  private String value(String sql, Matcher reference, Supplier<LocalDate> today) {
    String name = reference.group(1);
    if (name == null) {
      throw place(sql, reference)
          .error(SqlState.SYNTAX_ERROR, "'${' starts no variable; write $${ for a plain ${");
    }
    return Optional.ofNullable(values.get(Names.key(name)))
        .or(() -> date(name, today).map(LocalDate::toString))
        .orElseThrow(
            () ->
                place(sql, reference)
                    .error(
                        SqlState.UNKNOWN_OBJECT,
                        "Unknown variable '"
                            + name
                            + "'"
                            + Names.suggestion(name, values.keySet())));
  }

  private Optional<LocalDate> date(String name, Supplier<LocalDate> today) {
    String given = values.get(RUN_DATE);
    LocalDate day = given == null ? today.get() : runDate(given);
    Matcher daysAgo = DAYS_AGO.matcher(name);
    if (daysAgo.matches()) {
      return Optional.of(day.minusDays(Long.parseLong(daysAgo.group(1))));
    }
    if (name.equalsIgnoreCase(MONTH_BEFORE)) {
      return Optional.of(day.minusMonths(1).withDayOfMonth(1));
    }
    return Optional.of(day).filter(unused -> name.equalsIgnoreCase(RUN_DATE));
  }

  private static LocalDate runDate(String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeParseException e) {
      throw SqlState.BAD_DATETIME.error(
          RUN_DATE + " must be a date like 2026-03-01, not '" + text + "'", e);
    }
  }

  private static Name place(String sql, Matcher reference) {
    return new Lexeme(Lexeme.Kind.SYMBOL, reference.start(), reference.end()).asName(sql);
  }
}
