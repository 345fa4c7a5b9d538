package io.cuboid.spi.source;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What {@code CREATE SOURCE} said.
 *
 * @param options as typed, by lower-case name; read them through {@link #option} when connecting
 * @param folder the database's folder, against which relative paths resolve
 * @param databaseZone the zone for instants, unless the option {@code time_zone} names another
 * @param tableOptions what {@code ALTER TABLE} set for single files, by {@link Names#key} of the
 *     table
 * @param files those that a source of files may read
 */
public record SourceDefinition(
    String name,
    String type,
    Map<String, String> options,
    Path folder,
    ZoneId databaseZone,
    Map<String, Map<String, String>> tableOptions,
    FileAccess files) {
  public static final String AGGREGATE_IN_SOURCE = "aggregate_in_source";
  public static final String CACHE_SECONDS = "cache_seconds";
  public static final String CACHE_MEGABYTES = "cache_megabytes";
  public static final String TIME_ZONE = "time_zone";

  public SourceDefinition {
    options = Map.copyOf(options);
    tableOptions = Map.copyOf(tableOptions);
  }

  public SourceDefinition(
      String name, String type, Map<String, String> options, Path folder, ZoneId databaseZone) {
    this(name, type, options, folder, databaseZone, Map.of(), FileAccess.ANY);
  }

  /** Refuses a missing option, and one that neither the adapter nor every source knows. */
  public void checkOptions(Set<String> required, Set<String> optional) {
    Set<String> known = new TreeSet<>(required);
    known.addAll(optional);
    known.addAll(Set.of(TIME_ZONE, AGGREGATE_IN_SOURCE, CACHE_SECONDS, CACHE_MEGABYTES));
    for (String option : new TreeSet<>(options.keySet())) {
      if (!known.contains(option)) {
        throw refusal(
            "has no option '" + option + "' among " + known + Names.suggestion(option, known));
      }
    }
    for (String option : new TreeSet<>(required)) {
      if (!options.containsKey(option)) {
        throw refusal("needs the option '" + option + "'");
      }
    }
  }

  /** An option's value, with each {@code ${NAME}} read from the environment. */
  public Optional<String> option(String option) {
    return Optional.ofNullable(options.get(option))
        .map(typed -> EnvironmentVariables.fill(typed, "Source '" + name + "'"));
  }

  /** An option that is true or false. */
  public boolean flag(String option, boolean otherwise) {
    String value = option(option).orElse(Boolean.toString(otherwise));
    if (!value.matches("(?i)true|false")) {
      throw refusal("needs true or false for '" + option + "', not '" + options.get(option) + "'");
    }
    return Boolean.parseBoolean(value);
  }

  /** An option that is a whole number, 0 or more. */
  public int count(String option, int otherwise) {
    String value = option(option).orElse(Integer.toString(otherwise));
    if (!value.matches("[0-9]{1,9}")) {
      throw refusal("needs a whole number for '" + option + "', not '" + options.get(option) + "'");
    }
    return Integer.parseInt(value);
  }

  public ZoneId zone() {
    try {
      return option(TIME_ZONE).map(ZoneId::of).orElse(databaseZone);
    } catch (DateTimeException e) {
      throw refusal("has an unknown time_zone '" + options.get(TIME_ZONE) + "'");
    }
  }

  /** An error about the definition, as the rest of a sentence that starts with the source. */
  public CuboidException refusal(String problem) {
    return SqlState.INVALID_STATEMENT.error("Source '" + name + "' " + problem);
  }

  /** Leaves the options out, because they may hold a password. */
  @Override
  public String toString() {
    return type + " source " + name;
  }
}
