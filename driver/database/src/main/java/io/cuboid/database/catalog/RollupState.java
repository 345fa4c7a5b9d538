package io.cuboid.database.catalog;

import io.cuboid.columnar.StoredDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What is stored of a rollup. It is kept as JSON, whose keys are the components' names.
 *
 * @param facts the facts whose summary tables are filled, by name
 * @param failure why the other facts' are not; empty if all are
 */
public record RollupState(Map<String, Built> facts, String failure) {
  public static final String KIND = "rollup state";
  static final RollupState EMPTY = new RollupState(Map.of(), "");

  /**
   * The state of one fact's summary table.
   *
   * @param refreshedAt when all of the fact was last read, in milliseconds since 1970
   * @param outside whether it reads anything but stored tables
   * @param groups its row count after the last build or compaction, which left one for each group
   */
  public record Built(
      long refreshedAt, boolean outside, Map<Integer, Long> rowsBySet, long groups) {
    /** Whether it may answer a query that does not name it. */
    public boolean isCurrent(Optional<Duration> maxAge, Instant now) {
      Duration age = Duration.between(Instant.ofEpochMilli(refreshedAt), now);
      return !outside
          || (!age.isNegative() && maxAge.filter(most -> age.compareTo(most) <= 0).isPresent());
    }
  }

  public static RollupState of(String rollup, CatalogSnapshot definitions) {
    return definitions
        .parsed(KIND, rollup, RollupState.class, json -> StoredJson.read(json, RollupState.class))
        .orElse(EMPTY);
  }

  public StoredDefinition definition(String rollup) {
    return new StoredDefinition(KIND, rollup, StoredJson.write(this));
  }
}
