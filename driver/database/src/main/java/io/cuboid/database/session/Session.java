package io.cuboid.database.session;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.AdmissionControl;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.maintenance.AfterCommit;
import io.cuboid.database.security.Authenticator;
import io.cuboid.database.security.StatementAuthorizer;
import io.cuboid.database.statement.Handlers;
import io.cuboid.database.statement.procedure.Operation;
import io.cuboid.database.statement.procedure.Reconciliation;
import io.cuboid.database.statement.query.CopyHandler;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ReplaceClause;
import io.cuboid.planner.statement.WideCommand;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.source.ScanListener;
import io.cuboid.spi.type.Column;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One connection to a database. Safe for any number of threads. */
public final class Session implements AutoCloseable {
  /** The server's own. */
  static final Authenticator.Login SERVER =
      new Authenticator.Login("", "", "server", Authenticator.Kind.SYSTEM);

  private final SharedDatabase database;
  private final Settings settings;
  private final AdmissionControl admission;
  private final Set<QueryExecution> running = ConcurrentHashMap.newKeySet();
  private volatile Authenticator.Login login;
  private volatile SessionSettings preferences;
  private volatile @Nullable Function<Metadata, ProtocolExtension> extensions;
  private volatile List<String> searchPath = List.of();
  private volatile ScanListener watcher = ScanListener.NONE;
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;
  private boolean closed;

  /** Takes over one hold on the database. */
  Session(
      SharedDatabase database,
      Settings settings,
      Authenticator.Login login,
      AdmissionControl admission) {
    this.database = database;
    this.settings = settings;
    this.login = login;
    this.admission = admission;
    preferences = new SessionSettings(settings);
  }

  /** Connects to the database in a folder or, without one, to a private temporary database. */
  public static Session open(@Nullable Path folder, Settings settings) {
    SharedDatabase database = SharedDatabase.open(folder, settings);
    try {
      ClassPreloader.once(database, settings);
      Authenticator.Login login =
          database
              .authenticator()
              .logIn(database.definitions(), settings.user(), settings.password(), "in process");
      return new Session(database, settings, login, AdmissionControl.unbounded());
    } catch (RuntimeException e) {
      database.release();
      throw e;
    }
  }

  /** Another connection of the same login, with no proof asked and no preference kept. */
  public synchronized Session fork() {
    checkOpen();
    database.hold();
    return new Session(database, settings, login, admission);
  }

  /** Checks one statement, which may have parameters. */
  public PreparedCommand prepare(String sql) {
    Cancellation cancellation = new Cancellation();
    try (QueryExecution execution = begin(cancellation)) {
      Command command = parse(sql);
      return execution.start(
          command,
          sql,
          () -> {
            StatementContext context = admit(command, database.definitions(), cancellation);
            return context.perform(() -> describe(sql, command, context));
          });
    }
  }

  List<Column> columns(String sql, List<Expr.Literal> arguments) {
    Cancellation cancellation = new Cancellation();
    try (QueryExecution execution = begin(cancellation)) {
      Command.Read read = (Command.Read) parse(sql);
      return execution.start(
          read,
          sql,
          () -> {
            StatementContext context = extended(admit(read, database.definitions(), cancellation));
            return context.perform(() -> QueryHandler.of(read, context).columns(arguments));
          });
    }
  }

  private PreparedCommand describe(String sql, Command command, StatementContext context) {
    if (command instanceof Command.Read read) {
      QueryHandler reading = QueryHandler.of(read, extended(context));
      return new PreparedCommand(this, sql, true, reading.columns(), reading.parameters());
    }
    if (command instanceof Command.Write write) {
      WriteHandler writing = WriteHandler.of(write, context);
      return new PreparedCommand(this, sql, false, List.of(), writing.parameters());
    }
    if (command instanceof Command.Copy copy) {
      CopyHandler export = new CopyHandler(copy, context);
      return new PreparedCommand(this, sql, false, List.of(), export.parameters());
    }
    return new PreparedCommand(this, sql, false, List.of(), List.of());
  }

  /**
   * Runs one statement without parameters, planning it only once.
   *
   * @param maxRows the most rows to return, or 0 for all
   */
  public Result execute(String sql, long maxRows, Cancellation cancellation) {
    return execute(sql, List.of(), maxRows, cancellation);
  }

  /** The same with a value for each parameter. */
  public Result execute(
      String sql, List<Expr.Literal> arguments, long maxRows, Cancellation cancellation) {
    return execute(sql, arguments, ExpectedResult.EITHER, maxRows, cancellation);
  }

  /** The same for a caller that can take only one kind of result. */
  public Result execute(
      String sql,
      List<Expr.Literal> arguments,
      ExpectedResult expected,
      long maxRows,
      Cancellation cancellation) {
    QueryExecution execution = begin(cancellation);
    boolean streaming = false;
    try {
      String text = substitute(sql);
      Command command = Command.parse(text);
      expected.check(command instanceof Command.Read);
      Result result =
          execution.start(
              command,
              text,
              () ->
                  command instanceof Command.Read read
                      ? read(read, text, arguments, maxRows, execution)
                      : change(command, List.of(arguments), execution).get(0));
      streaming = result instanceof Result.Rows;
      return result;
    } finally {
      if (!streaming) {
        execution.close();
      }
    }
  }

  /** As {@link PreparedCommand#executeBatch}. */
  public void executeBatch(
      String sql,
      List<List<Expr.Literal>> batch,
      Cancellation cancellation,
      Consumer<Result.Count> committed) {
    try (QueryExecution execution = begin(cancellation)) {
      String text = substitute(sql);
      Command command = Command.parse(text);
      if (command instanceof Command.Read) {
        throw SqlState.INVALID_STATEMENT.error("A statement that returns rows cannot be batched");
      }
      // Each run of any other statement must see what the one before it did.
      boolean oneLoad =
          command instanceof Command.Insert insert
              && !(insert.replacing() instanceof ReplaceClause.Where);
      int runsPerCommit = oneLoad ? batch.size() : 1;
      for (int first = 0; first < batch.size(); first += runsPerCommit) {
        List<List<Expr.Literal>> runs = batch.subList(first, first + runsPerCommit);
        execution.start(command, text, () -> change(command, runs, execution)).forEach(committed);
      }
    }
  }

  /** What the database holds at this moment, as far as the user may see it. */
  public synchronized Metadata metadata() {
    checkOpen();
    return new Metadata(context(database.definitions(), new Cancellation()).catalog());
  }

  /** The database's {@code time_zone}. */
  public ZoneId timeZone() {
    return database.definitions().zone();
  }

  public String user() {
    return login.user();
  }

  /** Whether it has logged in as an admin, whom others' use of a server must not keep out. */
  public boolean isAdminLogin() {
    return login.kind() == Authenticator.Kind.ADMIN;
  }

  /** False once the user has been dropped or locked, or their password has been reset. */
  public boolean isLoggedIn() {
    return database.authenticator().whyEnded(database.definitions(), login).isEmpty();
  }

  /** Whether the login may set session values. */
  public boolean isTrusted() {
    return contexts().rights(database.definitions()).isTrusted();
  }

  /** As {@code SET SESSION}; null unsets the value. */
  public void setSessionValue(String name, @Nullable String value) {
    execute(
        "SET SESSION",
        new Command.SetSessionValue(new Name(name, 0, 0), Optional.ofNullable(value), false));
  }

  public SessionValues sessionValues() {
    return preferences.sessionValues();
  }

  private void execute(String text, Command.Assignment assignment) {
    try (QueryExecution execution = begin(new Cancellation())) {
      execution.start(assignment, text, () -> change(assignment, List.of(), execution));
    }
  }

  /** Forgets every setting, variable and session value. */
  public void resetPreferences() {
    preferences = new SessionSettings(settings);
  }

  /** Gives each later query an extension, which is made from what that query may see. */
  public void extend(Function<Metadata, ProtocolExtension> extensions) {
    this.extensions = extensions;
  }

  /**
   * The schemas in which an extended query first looks a bare name up. Unknown ones are ignored.
   */
  public void setSearchPath(List<String> schemas) {
    searchPath = List.copyOf(schemas);
  }

  private StatementContext extended(StatementContext context) {
    Function<Metadata, ProtocolExtension> making = extensions;
    if (making == null) {
      return context;
    }
    ProtocolExtension extension = making.apply(new Metadata(context.catalog()));
    return context.with(
        extension.functions(), new SearchPathOverlay(context.catalog(), extension, searchPath));
  }

  /** Shows a watcher the reads of the statements that start from now on. */
  public void setWatcher(ScanListener watcher) {
    this.watcher = watcher;
  }

  public boolean autoCommit() {
    return autoCommit;
  }

  /** With auto-commit off, reads work and writes are refused. */
  public void setAutoCommit(boolean autoCommit) {
    this.autoCommit = autoCommit;
    if (autoCommit) {
      sessionValues().clearLocal();
    }
  }

  public boolean readOnly() {
    return readOnly || settings.readOnly();
  }

  /** A session opened with {@code read_only=true} stays read-only whatever is set here. */
  public void setReadOnly(boolean readOnly) {
    this.readOnly = readOnly;
  }

  /** Stops the session's running statements and closes its open results. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    try {
      running.forEach(execution -> execution.abort("The connection was closed"));
    } finally {
      database.release();
    }
  }

  private synchronized QueryExecution begin(Cancellation cancellation) {
    checkOpen();
    QueryExecution execution =
        new QueryExecution(
            database,
            () -> login,
            isAdminLogin() ? admission.reservedFor(login.user()) : admission,
            cancellation,
            running::remove);
    running.add(execution);
    return execution;
  }

  private void checkOpen() {
    if (closed) {
      throw SqlState.CONNECTION_CLOSED.error("The connection is closed");
    }
  }

  private Command parse(String sql) {
    return Command.parse(substitute(sql));
  }

  private String substitute(String sql) {
    return preferences.variables().substitute(sql, () -> LocalDate.now(timeZone()));
  }

  private Result.Rows read(
      Command.Read read,
      String text,
      List<Expr.Literal> arguments,
      long maxRows,
      QueryExecution execution) {
    StatementContext context =
        extended(admit(read, database.definitions(), execution.cancellation()));
    boolean writes = Operation.of(read).filter(Operation::writes).isPresent();
    if (writes || Reconciliation.repairs(read)) {
      requireWritable(true);
    }
    Result.Rows rows =
        context.perform(() -> database.plans().open(read, text, arguments, maxRows, context));
    if (writes) {
      execution.auditChange(arguments).forEach(context.catalog()::warn);
    }
    return execution.until(rows, context.catalog()::warnings);
  }

  /** Runs a statement that returns no rows, once for each list of arguments, as one commit. */
  private List<Result.Count> change(
      Command command, List<List<Expr.Literal>> runs, QueryExecution execution) {
    StatementContext context = admit(command, database.definitions(), execution.cancellation());
    if (command instanceof Command.Reset reset && reset.name().isEmpty()) {
      resetPreferences();
      return List.of(new Result.Count(0, List.of()));
    }
    if (command instanceof Command.Assignment assignment) {
      return List.of(new Result.Count(0, preferences.apply(assignment, !autoCommit, timeZone())));
    }
    if (command instanceof Command.Write
        || command instanceof Command.Copy
        || command instanceof WideCommand) {
      requireWritable(!(command instanceof Command.Copy));
      if (SearchPathOverlay.redirects(searchPath, context.catalog())) {
        throw SqlState.WRONG_STATE.error(
            "A write does not follow the search_path, so its names could mean other tables than a query's; first run RESET search_path");
      }
    }
    if (command instanceof Command.Action action) {
      Result.Count count = context.perform(() -> Handlers.run(action, runs.get(0), context));
      return List.of(count.warning(context.catalog().warnings()));
    }
    List<Result.Count> counts =
        SessionTransaction.run(
            (Command.Write) command,
            runs,
            context,
            base -> admit(command, base, execution.cancellation()));
    if (command instanceof AccessChange change) {
      List<String> warnings =
          AfterCommit.attempt(
              "ending the logins that it outdates",
              () -> {
                login = database.authenticator().after(change, database.definitions(), login);
                database.stopEndedLogins();
                return List.of();
              });
      return List.of(counts.get(0).warning(warnings).warning(execution.auditChange(List.of())));
    }
    return counts;
  }

  private void requireWritable(boolean commits) {
    if (readOnly()) {
      throw SqlState.READ_ONLY.error("The connection is read-only");
    }
    if (commits && !autoCommit) {
      throw SqlState.NOT_SUPPORTED.error(
          "Each statement commits by itself, so a write needs auto-commit to be on");
    }
  }

  /** The context for a statement, if the user may run it. */
  private StatementContext admit(
      Command command, CatalogSnapshot definitions, Cancellation cancellation) {
    StatementContext context = context(definitions, cancellation);
    new StatementAuthorizer(context.catalog()).require(command);
    return context;
  }

  private StatementContext context(CatalogSnapshot definitions, Cancellation cancellation) {
    return contexts().of(definitions, cancellation);
  }

  private ContextFactory contexts() {
    return new ContextFactory(database, settings, login, preferences, watcher);
  }
}
