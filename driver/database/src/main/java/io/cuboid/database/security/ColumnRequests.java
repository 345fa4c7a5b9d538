package io.cuboid.database.security;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.SqlState;

/** Asking for a restricted column, and an admin's answer. Each gives the request's id. */
public record ColumnRequests(Rights rights, CatalogSnapshot definitions, Transaction transaction) {
  private static final int MAX_TEXT = 1_000;

  /** Asking again while a request is pending gives that one. */
  public int ask(String table, String column, String reason) {

    Securable object = Securable.of(QualifiedName.parse(table), definitions);
    String key = rights.rules().stored().key(object, column);
    if (!rights.sees(object) || !rights.withheld(object, definitions).contains(key)) {
      throw SqlState.DENIED.error(
          "'%s' of '%s' is not among the names that you may request; system.restricted lists them"
              .formatted(column, table));
    }
    StoredRules rules = StoredRules.copyIn(definitions);
    for (StoredRules.Request each : rules.requests()) {
      if (each.user().equals(rights.user())
          && each.on().equals(object)
          && each.column().equals(key)
          && each.state().equals(StoredRules.Request.PENDING)) {
        return each.id();
      }
    }
    int id = 1 + rules.requests().stream().mapToInt(StoredRules.Request::id).max().orElse(0);
    rules
        .requests()
        .add(
            new StoredRules.Request(
                id,
                System.currentTimeMillis(),
                rights.user(),
                object,
                key,
                bounded(reason),
                StoredRules.Request.PENDING,
                "",
                ""));
    rules.saveIn(transaction);
    return id;
  }

  /** Approval grants the column to the user who asked. */
  public int decide(String id, boolean approved, String answer) {

    rights.requireAdmin("answer a request");
    StoredRules rules = StoredRules.copyIn(definitions);
    StoredRules.Request asked =
        rules.requests().stream()
            .filter(each -> id.equals(Integer.toString(each.id())))
            .findFirst()
            .orElseThrow(
                () ->
                    SqlState.UNKNOWN_OBJECT.error(
                        "There is no request " + id + " in system.access_requests"));
    if (!asked.state().equals(StoredRules.Request.PENDING)) {
      throw SqlState.WRONG_STATE.error("The request " + id + " is " + asked.state() + " already");
    }
    if (approved) {
      StoredRules.addOnce(
          rules.grants(),
          new StoredRules.Grant(asked.on(), Privilege.SELECT, asked.column(), asked.user()));
    }
    rules
        .requests()
        .set(
            rules.requests().indexOf(asked),
            new StoredRules.Request(
                asked.id(),
                asked.at(),
                asked.user(),
                asked.on(),
                asked.column(),
                asked.reason(),
                approved ? "approved" : "rejected",
                rights.user(),
                bounded(answer)));
    rules.saveIn(transaction);
    return asked.id();
  }

  private static String bounded(String text) {
    if (text.length() > MAX_TEXT) {
      throw SqlState.LIMIT_EXCEEDED.error("A reason has at most " + MAX_TEXT + " characters");
    }
    return text;
  }
}
