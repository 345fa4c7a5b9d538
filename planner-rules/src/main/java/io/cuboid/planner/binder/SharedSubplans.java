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
  private final Map<List<Object>, QuerySize.Part<Relation>> bound = new HashMap<>();
  private final Map<Object, Identity> identities = new HashMap<>();
  private final Set<Integer> mentionedTwice = new HashSet<>();

  /** The name is that of the first mention, since others may write it in another case. */
  private record Identity(int id, String name) {}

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
    QuerySize.Part<Relation> known = bound.get(key);
    if (known != null) {
      size.repeat(known, position);

    } else {
      QuerySize.Part<Relation> part = size.measure(binding);
      if (context.outer() != null && OuterReference.isIn(part.result().plan())) {
        // Its rows depend on the outer row, which each mention reaches in its own way.
        return part.result();
      }
      known = part;
      bound.put(key, known);
    }
    // Mentions under different hints are bound apart, but are still the same query.
    Identity identity = identities.get(definition);
    if (identity == null) {
      identity = new Identity(identities.size(), name);
      identities.put(definition, identity);
    } else {
      mentionedTwice.add(identity.id);
    }
    Relation rows = known.result();
    return new Relation(new Plan.Shared(identity.id, identity.name, rows.plan()), rows.names());
  }

  Set<Integer> mentionedTwice() {
    return mentionedTwice;
  }
}
