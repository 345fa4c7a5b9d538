package io.cuboid.database.session;

import io.cuboid.database.execution.AdmissionControl;
import io.cuboid.database.execution.QueryRegistry;
import io.cuboid.database.execution.Result;
import io.cuboid.database.maintenance.AfterCommit;
import io.cuboid.database.security.AuditLog;
import io.cuboid.database.security.Authenticator;
import io.cuboid.database.statement.procedure.Procedure;
import io.cuboid.database.statement.procedure.Procedures;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.SecretMask;
import io.cuboid.planner.statement.TableNames;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One statement, from its start until its last row. It keeps the database open for that long. */
final class QueryExecution implements AutoCloseable, QueryRegistry.Running {
  private final SharedDatabase database;
  private final Supplier<Authenticator.Login> login;
  private final long id;
  private volatile AdmissionControl admission;
  private volatile String sql = "";
  private volatile String state = "running";
  private final Cancellation cancellation;
  private final Consumer<QueryExecution> onEnd;
  private Result.@Nullable Rows rows;
  private boolean ended;

  QueryExecution(
      SharedDatabase database,
      Supplier<Authenticator.Login> login,
      AdmissionControl admission,
      Cancellation cancellation,
      Consumer<QueryExecution> onEnd) {
    this.database = database;
    this.login = login;
    this.admission = admission;
    this.cancellation = cancellation;
    this.onEnd = onEnd;
    database.hold();
    database.services().sources().statementBegan();
    id = database.services().queries().add(this);
  }

  Cancellation cancellation() {
    return cancellation;
  }

  @Override
  public Authenticator.Login login() {
    return login.get();
  }

  @Override
  public String sql() {
    return sql;
  }

  @Override
  public String state() {
    return state;
  }

  /** Does the work of a statement up to its first row. A refusal goes to the audit. */
  <T> T start(Command command, String text, Supplier<T> work) {
    sql = SecretMask.maskIn(command, text);
    if (admission.isBounded() && bypassesQueue(command)) {
      admission = AdmissionControl.unbounded();
    }
    acquireSlot();
    try {
      return work.get();
    } catch (CuboidException e) {
      if (e.state() == SqlState.DENIED) {
        audit(AuditLog.Event.REFUSAL, e.getMessage() + ": " + sql);
      }
      throw e;
    } finally {
      releaseSlot();
    }
  }

  /** Records the statement as a change of rights, and returns any warning. */
  List<String> auditChange(List<Expr.Literal> arguments) {
    List<String> values = arguments.stream().map(each -> String.valueOf(each.value())).toList();
    return AfterCommit.attempt(
        "adding it to the audit",
        () -> audit(AuditLog.Event.CHANGE, arguments.isEmpty() ? sql : sql + " with " + values));
  }

  private List<String> audit(AuditLog.Event event, String detail) {
    return database.services().audit().record(event, login().user(), login().client(), detail);
  }

  /** A statement can be found and stopped, and rights changed, while all slots are taken. */
  private boolean bypassesQueue(Command command) {
    if (command instanceof Command.Select select) {
      List<QualifiedName> tables = TableNames.in(select.query());
      return tables.size() == 1 && tables.get(0).toString().equalsIgnoreCase("system.queries");
    }
    return command instanceof Command.Assignment
        || (command instanceof AccessChange && login().kind() == Authenticator.Kind.ADMIN)
        || (command instanceof Command.Call call
            && Procedures.effectOf(call).equals(Optional.of(Procedure.Effect.STATEMENTS)));
  }

  private void acquireSlot() {
    state = "waiting";
    admission.acquire(cancellation);
    state = "running";
  }

  private void releaseSlot() {
    state = "idle";
    admission.release();
  }

  /** Wraps the rows, so that this execution ends when they run out, fail or are closed. */
  Result.Rows until(Result.Rows opened, Supplier<List<String>> lateWarnings) {
    synchronized (this) {
      rows = opened;
    }
    cancellation.check();
    return new Tracked(opened, lateWarnings);
  }

  /** Stops the statement from another thread. If it has no rows yet, its own thread closes it. */
  @Override
  public void abort(String reason) {
    cancellation.cancel(reason);
    boolean streaming;
    synchronized (this) {
      streaming = rows != null;
    }
    if (streaming) {
      close();
    }
  }

  @Override
  public void close() {
    Result.Rows open;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      open = rows;
    }
    try (open) {
      database.services().queries().remove(id);
      onEnd.accept(this);
    } finally {
      try {
        database.services().sources().statementEnded();
      } finally {
        database.release();
      }
    }
  }

  private synchronized boolean hasEnded() {
    return ended;
  }

  private final class Tracked implements Result.Rows {
    private final Result.Rows source;
    private final Supplier<List<String>> lateWarnings;
    private boolean exhausted;
    private @Nullable RuntimeException failure;

    Tracked(Result.Rows source, Supplier<List<String>> lateWarnings) {
      this.lateWarnings = lateWarnings;
      this.source = source;
    }

    @Override
    public List<Column> columns() {
      return source.columns();
    }

    @Override
    public List<String> warnings() {
      return Stream.concat(source.warnings().stream(), lateWarnings.get().stream()).toList();
    }

    /** Rows that were cut short never look as if they had ended. */
    @Override
    public @Nullable Batch next() {
      if (failure != null) {
        throw failure;
      }
      if (exhausted) {
        return null;
      }
      try {
        Batch batch = hasEnded() ? null : nextWithSlot();
        if (batch == null) {
          if (hasEnded()) {
            cancellation.check();
            throw SqlState.CANCELLED.error("The result was closed");
          }
          exhausted = true;
          close();
        }
        return batch;
      } catch (RuntimeException e) {
        failure = e;
        close();
        throw e;
      }
    }

    private @Nullable Batch nextWithSlot() {
      acquireSlot();
      try {
        return source.next();
      } finally {
        releaseSlot();
      }
    }

    @Override
    public void close() {
      QueryExecution.this.close();
    }
  }
}
