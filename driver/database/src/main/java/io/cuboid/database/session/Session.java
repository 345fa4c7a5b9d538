package io.cuboid.database.session;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.execution.AdmissionControl;
import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.maintenance.AfterCommit;
import io.cuboid.database.planning.PlanningCounters;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.Authenticator;
import io.cuboid.database.security.StatementAuthorizer;
import io.cuboid.database.statement.Handlers;
import io.cuboid.database.statement.procedure.Procedure.Effect;
import io.cuboid.database.statement.procedure.Procedures;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ReplaceClause;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.source.ScanListener;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection to a database. Safe for any number of threads. */
public final class Session implements AutoCloseable {

  private final SharedDatabase database;
  private final Settings properties;
  private final AdmissionControl admission;
  private final Set<QueryExecution> running = ConcurrentHashMap.newKeySet();
  private final StatementCache prepared = new StatementCache();
  private volatile Authenticator.Login login;
  private volatile SessionSettings settings;
  private volatile @Nullable Function<Metadata, ProtocolExtension> extensions;
  private volatile List<String> searchPath = List.of();

  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;
  private boolean closed;

  /** Takes over one hold on the database. */
  Session(
      SharedDatabase database,
      Settings properties,
      Authenticator.Login login,
      AdmissionControl admission) {
    this.database = database;
    this.properties = properties;
    this.login = login;
    this.admission = admission;
    settings = new SessionSettings(properties);
  }

  /** Connects to the database in a folder or, without one, to a private temporary database. */
  public static Session open(@Nullable Path folder, Settings properties) {
    SharedDatabase database = SharedDatabase.open(folder, properties);
    try {
      ClassPreloader.once(database, properties);
      Authenticator.Login login =
          database
              .authenticator()
              .logIn(
                  database.definitions(), properties.user(), properties.password(), "in process");
      return new Session(database, properties, login, AdmissionControl.unbounded());
    } catch (RuntimeException e) {
      database.release();
      throw e;
    }
  }

  /** Another connection of the same login, with no password asked and no setting kept. */
  public synchronized Session fork() {
    checkOpen();
    database.hold();
    return new Session(database, properties, login, admission);
  }

  /** Checks one statement, which may have parameters. */
  public PreparedCommand prepare(String sql) {
    ParsedStatement statement = parse(substitute(sql), true);
    return inspect(
        statement,
        context -> {
          if (statement.command() instanceof Command.Read) {
            QueryHandler query = Handlers.query(statement, extended(context));
            return new PreparedCommand(this, sql, statement, query.columns(), query.parameters());
          }
          List<Type> parameters =
              statement.command() instanceof Command.Assignment
                  ? List.of()
                  : Handlers.write(statement, context).parameters();
          return new PreparedCommand(this, sql, statement, List.of(), parameters);
        });
  }

  List<Column> columns(ParsedStatement statement, List<Expr.Literal> arguments) {
    return inspect(
        statement, context -> Handlers.query(statement, extended(context)).columns(arguments));
  }

  /** Admits a statement and looks at it without running it. */
  private <T> T inspect(ParsedStatement statement, Function<StatementContext, T> inspection) {
    try (QueryExecution execution = begin(new Cancellation())) {
      return execution.start(
          statement.command(),
          statement.text(),
          () -> {
            StatementContext context = admit(statement.command(), execution);
            return context.perform(() -> inspection.apply(context));
          });
    }
  }

  /** Runs one statement without parameters, for at most {@code maxRows} rows, or all if 0. */
  public Result execute(String sql, long maxRows, Cancellation cancellation) {
    return execute(sql, List.of(), ExpectedResult.EITHER, maxRows, cancellation);
  }

  /** The same with a value for each parameter, and for one kind of result. */
  public Result execute(
      String sql,
      List<Expr.Literal> arguments,
      ExpectedResult expected,
      long maxRows,
      Cancellation cancellation) {
    return execute(
        parse(substitute(sql), !arguments.isEmpty()), arguments, expected, maxRows, cancellation);
  }

  Result execute(
      ParsedStatement statement,
      List<Expr.Literal> arguments,
      ExpectedResult expected,
      long maxRows,
      Cancellation cancellation) {
    boolean returnsRows = statement.command() instanceof Command.Read;
    expected.check(returnsRows);
    QueryExecution execution = begin(cancellation);
    boolean streaming = false;
    try {
      Result result =
          execution.start(
              statement.command(),
              statement.text(),
              () ->
                  returnsRows
                      ? read(statement, arguments, maxRows, execution)
                      : change(statement, List.of(arguments), execution).get(0));
      streaming = returnsRows;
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
    boolean hasArguments = !batch.isEmpty() && !batch.get(0).isEmpty();
    executeBatch(parse(substitute(sql), hasArguments), batch, cancellation, committed);
  }

  void executeBatch(
      ParsedStatement statement,
      List<List<Expr.Literal>> batch,
      Cancellation cancellation,
      Consumer<Result.Count> committed) {
    Command command = statement.command();
    if (command instanceof Command.Read) {
      throw SqlState.INVALID_STATEMENT.error("A statement that returns rows cannot be batched");
    }
    // Each run of any other statement must see what the one before it did.
    boolean oneLoad =
        command instanceof Command.Insert insert
            && !(insert.replacing() instanceof ReplaceClause.Where);
    int runsPerCommit = oneLoad ? batch.size() : 1;
    try (QueryExecution execution = begin(cancellation)) {
      for (int first = 0; first < batch.size(); first += runsPerCommit) {
        List<List<Expr.Literal>> runs = batch.subList(first, first + runsPerCommit);
        execution
            .start(command, statement.text(), () -> change(statement, runs, execution))
            .forEach(committed);
      }
    }
  }

  /** Those of the whole database. */
  public PlanningCounters planningCounters() {
    return database.services().counters();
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
    return database.authenticator().rights(database.definitions(), login).isTrusted();
  }

  /** As {@code SET SESSION}; null unsets the value. */
  public void setSessionValue(String name, @Nullable String value) {
    Command.Assignment set =
        new Command.SetSessionValue(new Name(name, 0, 0), Optional.ofNullable(value), false);
    try (QueryExecution execution = begin(new Cancellation())) {
      execution.start(set, "SET SESSION", () -> assign(set, execution));
    }
  }

  public SessionValues sessionValues() {
    return settings.sessionValues();
  }

  /** Forgets every setting, variable and session value. */
  public void resetSettings() {
    settings = settings.reset();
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
    Function<Metadata, ProtocolExtension> factory = extensions;
    if (factory == null) {
      return context;
    }
    ProtocolExtension extension = factory.apply(new Metadata(context.catalog()));
    return context.with(
        extension.functions(), new SearchPathOverlay(context.catalog(), extension, searchPath));
  }

  /** Shows a listener the scans of the statements that start from now on. */
  public void setScanListener(ScanListener listener) {
    settings.setListener(listener);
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
    return readOnly || properties.readOnly();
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

  private synchronized void checkOpen() {
    if (closed) {
      throw SqlState.CONNECTION_CLOSED.error("The connection is closed");
    }
  }

  String substitute(String sql) {
    checkOpen();
    return settings.variables().substitute(sql, () -> LocalDate.now(timeZone()));
  }

  /** Takes text whose variables are filled in, and whether it is likely to run again. */
  ParsedStatement parse(String text, boolean keep) {
    ParsedStatement statement =
        prepared.find(text).orElseGet(() -> new ParsedStatement(text, planningCounters()));
    if (keep) {
      prepared.add(statement);
    }
    return statement;
  }

  private Result.Rows read(
      ParsedStatement statement,
      List<Expr.Literal> arguments,
      long maxRows,
      QueryExecution execution) {
    Command command = statement.command();
    StatementContext context = extended(admit(command, execution));
    Effect effect =
        command instanceof Command.Call call
            ? Procedures.effectOf(call).orElse(Effect.NONE)
            : Effect.NONE;
    if (effect == Effect.RIGHTS || effect == Effect.ROWS) {
      requireWritable(true);
    }
    Function<StatementContext, Result.Rows> open =
        in -> Handlers.query(statement, in).open(arguments, maxRows);
    if (effect != Effect.RIGHTS) {
      return execution.until(
          context.perform(() -> open.apply(context)), context.catalog().diagnostics()::warnings);
    }
    try (SessionTransaction transaction = beginTransaction(command, context)) {
      Result.Rows rows = transaction.run(open);
      List<String> warnings = Plans.concat(transaction.commit(), execution.auditChange(arguments));
      return execution.until(rows, () -> warnings);
    }
  }

  /** Runs a statement that returns no rows, once for each list of arguments, as one commit. */
  private List<Result.Count> change(
      ParsedStatement statement, List<List<Expr.Literal>> runs, QueryExecution execution) {
    Command command = statement.command();
    if (command instanceof Command.Assignment assignment) {
      return List.of(assign(assignment, execution));
    }
    StatementContext context = admit(command, execution);
    if (!(command instanceof Command.Backup || command instanceof Command.RefreshSource)) {
      requireWritable(!(command instanceof Command.Copy));
      if (SearchPathOverlay.redirects(searchPath, context.catalog())) {
        throw SqlState.WRONG_STATE.error(
            "A write does not follow the search_path, so its names could mean other tables than a query's; first run RESET search_path");
      }
    }
    if (command instanceof Command.Action) {
      Result.Count count =
          context.perform(() -> Handlers.write(statement, context).apply(runs.get(0)));
      return List.of(count.warning(context.catalog().diagnostics().warnings()));
    }
    List<Result.Count> counts;
    List<String> warnings;
    try (SessionTransaction transaction = beginTransaction(command, context)) {
      counts = new ArrayList<>(transaction.run(in -> Handlers.write(statement, in).applyAll(runs)));
      warnings = new ArrayList<>(transaction.commit());
    }
    if (command instanceof AccessChange change) {
      warnings.addAll(
          AfterCommit.attempt("ending the logins that it outdates", () -> renewLogins(change)));
      warnings.addAll(execution.auditChange(List.of()));
    }
    // Only the first is copied, since a long batch could fill the heap after its rows are stored.
    counts.set(0, counts.get(0).warning(warnings));
    return counts;
  }

  private List<String> renewLogins(AccessChange change) {
    login = database.authenticator().after(change, database.definitions(), login);
    database.stopEndedLogins();
    return List.of();
  }

  private Result.Count assign(Command.Assignment assignment, QueryExecution execution) {
    ZoneId zone = admit(assignment, execution).definitions().zone();
    if (assignment instanceof Command.Reset reset && reset.name().isEmpty()) {
      resetSettings();
      return Result.Count.NONE;
    }
    return new Result.Count(0, settings.apply(assignment, !autoCommit, zone));
  }

  private SessionTransaction beginTransaction(Command command, StatementContext admitted) {
    return new SessionTransaction(
        command, admitted, later -> admit(command, later, admitted.cancellation()));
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

  /** The context for a statement on the newest snapshot, if the user may run it. */
  private StatementContext admit(Command command, QueryExecution execution) {
    return admit(command, database.definitions(), execution.cancellation());
  }

  private StatementContext admit(
      Command command, CatalogSnapshot definitions, Cancellation cancellation) {
    StatementContext context = context(definitions, cancellation);
    StatementCatalog catalog = context.catalog();
    Supplier<List<String>> files = () -> catalog.asAdmin().source(SchemaNames.FILES).tableNames();
    new StatementAuthorizer(catalog.rights(), definitions, catalog.sources(), files)
        .require(command);
    return context;
  }

  private StatementContext context(CatalogSnapshot definitions, Cancellation cancellation) {
    return ContextFactory.create(database, definitions, login, settings, cancellation);
  }
}
