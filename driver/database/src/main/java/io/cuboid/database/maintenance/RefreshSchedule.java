package io.cuboid.database.maintenance;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.RollupState;
import io.cuboid.planner.statement.ObjectKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells which rollups' {@code REFRESH EVERY} is due. */
public final class RefreshSchedule {
  /** A failed refresh is tried again after its interval, but no later than this. */
  private static final Duration RETRY = Duration.ofMinutes(5);

  private final Map<String, Instant> retries = new HashMap<>();

  /** The rollups to refresh now. None is given again until its time to retry. */
  public synchronized List<String> takeDue(CatalogSnapshot definitions) {
    Instant now = Instant.now();
    retries.values().removeIf(moment -> !moment.isAfter(now));
    List<String> due = new ArrayList<>();
    for (String name : definitions.names(ObjectKind.ROLLUP)) {
      Optional<Duration> every = definitions.rollup(name).every();
      if (every.isPresent()
          && !retries.containsKey(name)
          && isOlder(RollupState.of(name, definitions), now.minus(every.get()))) {
        retries.put(name, now.plus(Collections.min(List.of(every.get(), RETRY))));
        due.add(name);
      }
    }
    return due;
  }

  /** Only what was read from files and sources can grow stale. */
  private static boolean isOlder(RollupState state, Instant limit) {
    return !state.failure().isEmpty()
        || state.facts().values().stream()
            .anyMatch(built -> built.outside() && built.refreshedAt() <= limit.toEpochMilli());
  }
}
