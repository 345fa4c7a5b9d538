package io.cuboid.database.session;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.execution.AdmissionControl;
import io.cuboid.database.maintenance.RefreshSchedule;
import io.cuboid.database.security.AccessRules;
import io.cuboid.database.security.AdminReset;
import io.cuboid.database.security.Authenticator;
import io.cuboid.database.security.Scram;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A database as a server offers it. Safe for any number of threads. */
public final class Host implements AutoCloseable {
  /** How many connections admins may open past a port's limit. */
  public static final int ADMIN_CONNECTIONS = 8;

  private final SharedDatabase database;
  private final Settings settings;
  private final AdmissionControl admission;
  private final RefreshSchedule schedule = new RefreshSchedule();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean guestsRefused;

  private Host(SharedDatabase database, Settings settings, int maxQueries) {
    this.database = database;
    this.settings = settings;
    admission = new AdmissionControl(maxQueries);
  }

  /** Statements past {@code maxQueries} wait in a queue. */
  public static Host open(Path folder, Settings settings, int maxQueries) {
    return new Host(SharedDatabase.open(folder, settings), settings, maxQueries);
  }

  /** Whether any user exists, and with that an admin. Until then any name connects. */
  public boolean needsLogin() {
    return AccessRules.in(database.definitions()).hasUsers();
  }

  /**
   * From now on nobody connects without a login, even if the store is swapped for one without
   * users.
   */
  public void refuseGuests() {
    guestsRefused = true;
  }

  /** Takes the protocol and the address of the client, for the audit. */
  public Session connect(String user, String password, String client) {
    return session(database.authenticator().logIn(database.definitions(), user, password, client));
  }

  /** What a SCRAM exchange starts from. It does not tell whether the user exists. */
  public Scram scram(String user) {
    return database.authenticator().scram(database.definitions(), user);
  }

  /** The end of a SCRAM exchange. */
  public Session connect(String user, String authMessage, byte[] clientProof, String client) {
    return session(
        database
            .authenticator()
            .logIn(database.definitions(), user, authMessage, clientProof, client));
  }

  /** Runs each {@code REFRESH EVERY} that is due, and returns what failed. */
  public List<String> refreshDueRollups(Cancellation cancellation) {
    List<String> failures = new ArrayList<>();
    for (String rollup :
        settings.readOnly() ? List.<String>of() : schedule.takeDue(database.definitions())) {
      try (Session session = session(SharedDatabase.SERVER)) {
        session.execute("REFRESH ROLLUP " + Quoting.name(rollup), 0, cancellation);
      } catch (CuboidException e) {
        failures.add("The rollup '" + rollup + "' was not refreshed: " + e.getMessage());
      }
    }
    return failures;
  }

  /** Stops what runs under the logins that another process has ended. */
  public void stopEndedLogins() {
    database.stopEndedLogins();
  }

  /** For an admin who has lost their password, by whoever can write the folder. */
  public void resetAdmin(String name, String password) {
    if (!needsLogin()) {
      throw SqlState.WRONG_STATE.error("The database has no users, so it needs no password");
    }
    try (Transaction transaction =
        database.services().store().beginAccessChange(new Cancellation())) {
      AdminReset.run(transaction, database.services().audit(), name, password);
    }
  }

  /** Resumes the wide tables that are started and that no process is maintaining. */
  public void resumeWideTables() {
    if (!settings.readOnly()) {
      database.services().wideTables().get().resumeAll();
    }
  }

  private Session session(Authenticator.Login login) {
    if (closed.get()) {
      throw SqlState.CONNECTION_CLOSED.error("The server has stopped");
    }
    Authenticator.Login served = login.served();
    if (guestsRefused && served.kind() == Authenticator.Kind.GUEST) {
      throw SqlState.LOGIN_REFUSED.error(
          "The database has no users any more; create an admin with the sql command");
    }
    database.hold();
    return new Session(database, settings, served, admission);
  }

  /** The database stays open until its sessions are closed too. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      database.release();
    }
  }
}
