package io.cuboid.planner.binder;

import io.cuboid.planner.subquery.OuterReference;
import io.cuboid.spi.plan.Plan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Binds each WITH query and view once, and gives all its mentions one {@link Plan.Shared}. */
final class SharedSubplans {
  private final QuerySize size;
  private final Map<List<Object>, Bound> bound = new HashMap<>();
  private final Set<Integer> mentionedTwice = new HashSet<>();

  private record Bound(int id, QuerySize.Part<Relation> part) {}

  SharedSubplans(QuerySize size) {
    this.size = size;
  }

  /**
   * One mention of a query.
   *
   * @param definition is equal for all mentions of that query
   */
  Relation mention(
      Object definition,
      String name,
      BindContext context,
      SqlParserPos position,
      Supplier<Relation> binding) {
    List<Object> key = List.of(definition, context.hints());
    Bound known = bound.get(key);
    if (known != null) {
      size.repeat(known.part, position);
      mentionedTwice.add(known.id);
    } else {
      QuerySize.Part<Relation> part = size.measure(binding);
      if (context.outer() != null && OuterReference.isIn(part.result().plan())) {
        // Its rows depend on the outer row, which each mention reaches in its own way.
        return part.result();
      }
      known = new Bound(bound.size(), part);
      bound.put(key, known);
    }
    Relation rows = known.part.result();
    return new Relation(new Plan.Shared(known.id, name, rows.plan()), rows.names());
  }

  Set<Integer> mentionedTwice() {
    return mentionedTwice;
  }
}
