package io.cuboid.planner.binder;

import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A bound query, and the names of its columns as the user is to see them. Some may be equal. */
record Relation(Plan plan, List<String> names) {
  /** The names with a number after each repeat, as a query around it sees them: x, x_1. */
  static List<String> distinct(List<String> names) {
    Set<String> taken = new HashSet<>(names);
    Set<String> seen = new HashSet<>(Set.of(""));
    List<String> distinct = new ArrayList<>();
    int number = 0;
    for (String name : names) {
      String unique = name;
      if (!seen.add(name)) {
        do {
          unique = name + "_" + ++number;
        } while (!taken.add(unique));
      }
      distinct.add(unique);
    }
    return distinct;
  }
}
