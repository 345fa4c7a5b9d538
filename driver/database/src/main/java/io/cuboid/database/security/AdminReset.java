package io.cuboid.database.security;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import java.util.List;

/** Gives an admin a new password without a login. The right to write the store is the proof. */
public final class AdminReset {
  private AdminReset() {}

  /**
   * Also unlocks the admin, and ends their logins. If the audit cannot be written, nothing changes.
   */
  public static void run(Transaction transaction, AuditLog audit, String name, String password) {
    CatalogSnapshot definitions = new CatalogSnapshot(transaction.base());
    StoredRules rules = StoredRules.copyIn(definitions);
    List<String> admins =
        rules.users().stream()
            .filter(StoredRules.User::admin)
            .map(StoredRules.User::name)
            .sorted()
            .toList();
    if (!admins.contains(rules.key(name))) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "'%s' is no admin; the admins are %s".formatted(name, String.join(", ", admins)));
    }
    Name admin = new Name(name, 0, 0);
    AccountEditor accounts = new AccountEditor(rules, definitions);
    accounts.setPassword(new AccessChange.SetPassword(admin, new AccessChange.Password(password)));
    accounts.setLocked(new AccessChange.SetLocked(admin, false));
    rules.saveIn(transaction);
    List<String> failures =
        audit.record(
            AuditLog.Event.CHANGE,
            rules.key(name),
            "reset-admin",
            "The password of the admin '%s' was reset without a login, by the operating system's user '%s'"
                .formatted(rules.key(name), System.getProperty("user.name")));
    if (!failures.isEmpty()) {
      throw SqlState.IO_ERROR.error(failures.get(0));
    }
    transaction.commit();
  }
}
