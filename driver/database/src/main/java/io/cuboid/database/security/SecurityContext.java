package io.cuboid.database.security;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The user of one statement, and what the statement has hidden from them so far. */
public final class SecurityContext {
  private final Rights rights;
  private final Set<String> policiesUsed = Collections.synchronizedSet(new LinkedHashSet<>());
  private final Map<String, String> refusalsByColumn = new ConcurrentHashMap<>();
  private final Set<Use> uses = ConcurrentHashMap.newKeySet();
  private volatile boolean concealed;
  private volatile boolean policyReadTables;

  /** An object that the statement uses under one user's rights. */
  private record Use(String user, Securable object) {}

  public SecurityContext(Rights rights) {
    this.rights = rights;
  }

  public Rights rights() {
    return rights;
  }

  /** A line for {@code EXPLAIN} about each object whose rows were limited. */
  public List<String> policiesUsed() {
    return List.copyOf(policiesUsed);
  }

  /** Whether the plan holds values that a policy has read with an admin's rights. */
  public boolean policyReadTables() {
    return policyReadTables;
  }

  /** Whether all text so far has been read with an admin's rights, which leave no trace here. */
  public boolean isAllAdmin() {
    return rights.isAdmin() && uses.isEmpty();
  }

  /** Fails if the newest rules have taken away anything on an object that the statement used. */
  public void requireRightsKept(Rights newest) {
    for (Use use : uses) {
      Rights then = rights.rules().rightsOf(use.user()).orElseThrow();
      if (newest
          .rules()
          .rightsOf(use.user())
          .filter(now -> then.areKeptBy(now, use.object()))
          .isEmpty()) {
        throw SqlState.DENIED.error(
            "Rights on what this statement uses changed while it ran, so nothing was stored; run it again");
      }
    }
  }

  /** Notes that the statement uses an object, in text that reads with an author's grants. */
  public void recordUse(Securable object, Rights author) {
    for (Rights each : List.of(author, rights)) {
      if (!each.isAdmin()) {
        uses.add(new Use(each.user(), object));
      }
    }
  }

  public boolean isConcealed() {
    return concealed;
  }

  public void conceal() {
    concealed = !rights.isAdmin();
  }

  public void recordPolicies(Securable object, List<StoredRules.Policy> policies) {
    if (policies.stream().anyMatch(policy -> rights.rules().condition(policy).hasQuery())) {
      policyReadTables = true;
    }
    String conditions =
        policies.stream().map(SecurityContext::describe).collect(Collectors.joining(" or "));
    policiesUsed.add(
        "Row policy on %s: %s"
            .formatted(
                object, policies.isEmpty() ? "none names this user, so no rows" : conditions));
  }

  private static String describe(StoredRules.Policy policy) {
    return policy.name() + " USING " + policy.condition().strip().replaceAll("\\s*\\R\\s*", " ");
  }

  /** Keeps the error to give if the query names a column that was hidden from it. */
  public void recordHiddenColumn(String column, String refusal) {
    refusalsByColumn.put(Names.key(column), refusal);
  }

  public CuboidException explain(CuboidException failure) {
    Matcher unknown =
        Pattern.compile("(?s)(.*?)Unknown column '(?:[^']*\\.)?([^']*)'.*")
            .matcher(failure.getMessage());
    String refusal = unknown.matches() ? refusalsByColumn.get(Names.key(unknown.group(2))) : null;
    return refusal == null ? failure : SqlState.DENIED.error(unknown.group(1) + refusal);
  }
}
