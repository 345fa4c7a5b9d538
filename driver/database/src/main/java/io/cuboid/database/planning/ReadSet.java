package io.cuboid.database.planning;

import io.cuboid.columnar.StoredTable;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Names;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * What the planning of one statement has read, which tells the {@link PlanCache} how long the plan
 * holds: the names that it looked up in {@code main}, and whether it read anything that changes
 * without a commit, such as the clock, a file, a source, a system table or a random value.
 */
public final class ReadSet {
  private final List<String> relations = new ArrayList<>();
  private volatile boolean isVolatile;

  /** A clock that stands still, and that makes the plan volatile when it is read. */
  public Clock clock(Instant now, ZoneId zone) {
    InstantSource source =
        () -> {
          markVolatile();
          return now;
        };
    return source.withZone(zone);
  }

  public void markVolatile() {
    isVolatile = true;
  }

  /** A name counts even if nothing has it, since creating it would change the plan. */
  synchronized void add(String relation) {
    relations.add(Names.key(relation));
  }

  /** Takes the finished plan, or one whose rows planning reads. */
  public void add(Plan plan) {
    if (!Plans.isDeterministic(plan)) {
      markVolatile();
    }
    plan.walk()
        .forEach(
            node -> {
              if (node instanceof Plan.Scan scan && scan.table() instanceof StoredTable table) {
                add(table.name());
              }
            });
  }

  boolean isVolatile() {
    return isVolatile;
  }

  synchronized int size() {
    return relations.size();
  }

  /** The names read since the set had some {@link #size}, each once and in order. */
  synchronized List<String> since(int size) {
    return relations.subList(size, relations.size()).stream().distinct().toList();
  }
}
