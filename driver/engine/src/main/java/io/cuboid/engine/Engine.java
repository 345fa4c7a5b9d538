package io.cuboid.engine;

import io.cuboid.engine.expression.ExpressionCompiler;
import io.cuboid.engine.memory.MemoryBudget;
import io.cuboid.engine.memory.SpillFile;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorMetrics;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.function.SessionFunction;
import io.cuboid.spi.plan.Plan;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Runs plans, any number at once, on shared threads and within one memory limit.
 *
 * <p>Every operator turns its inputs' splits into splits of its own. A streaming operator wraps
 * each worker's cursor. A blocking one drains its input with workers that keep private state,
 * merges that state, and offers the result as new splits.
 */
public final class Engine implements AutoCloseable {
  private final EngineFunctions functions;
  private final Evaluator evaluator;
  private final ZoneId zone;

  /** Unbounded, so that workers held up by a client who stopped reading delay no other query. */
  private final ExecutorService pool;

  private final Set<RunningQuery> running;
  private final MemoryBudget budget;
  private final SpillFile.Folder tempFolder;

  /**
   * Makes an engine that has started no thread and made no file.
   *
   * @param memoryLimit the bytes that all queries together may hold before they spill
   * @param tempDirectory where they spill, made when first needed
   */
  public Engine(long memoryLimit, Path tempDirectory) {
    this(
        EngineFunctions.load(),
        new MemoryBudget(memoryLimit),
        new SpillFile.Directory(tempDirectory));
  }

  Engine(EngineFunctions functions, MemoryBudget budget, SpillFile.Folder tempFolder) {
    this.functions = functions;
    evaluator = new ExpressionCompiler(functions.scalars());
    zone = ZoneOffset.UTC;
    this.budget = budget;
    this.tempFolder = tempFolder;
    pool = Executors.newCachedThreadPool(Engine::newWorker);
    running = ConcurrentHashMap.newKeySet();
  }

  private Engine(Engine base, EngineFunctions functions, ZoneId zone) {
    this.functions = functions;
    this.zone = zone;
    evaluator = new ExpressionCompiler(functions.scalars()).in(zone);
    budget = base.budget;
    tempFolder = base.tempFolder;
    pool = base.pool;
    running = base.running;
  }

  /**
   * A view of this engine that also has a session's functions. It shares the threads and the
   * memory.
   */
  public Engine with(List<SessionFunction> added) {
    return new Engine(
        this,
        new EngineFunctions(
            functions.scalars().with(added), functions.aggregates(), functions.windows()),
        zone);
  }

  /** A view of this engine whose casts read instants in another zone. It shares everything else. */
  public Engine in(ZoneId other) {
    return new Engine(this, functions, other);
  }

  public FunctionRegistry functions() {
    return functions;
  }

  public Evaluator evaluator() {
    return evaluator;
  }

  /**
   * Prepares a plan whose leaves are fetches or rows. Work begins with {@link RunningQuery#next()}.
   */
  public RunningQuery run(Plan plan, ExecutionOptions options) {
    synchronized (running) {
      if (pool.isShutdown()) {
        throw SqlState.CONNECTION_CLOSED.error("The database is closed");
      }
      OperatorContext.QueryResources shared =
          new OperatorContext.QueryResources(
              evaluator, pool, budget, tempFolder, options.threads(), options.batchRows());
      OperatorContext context =
          OperatorContext.within(options.cancellation(), shared, new OperatorMetrics());
      RunningQuery run =
          new RunningQuery(
              plan,
              new OperatorFactory(functions, context, options.watcher()),
              context,
              running::remove);
      running.add(run);
      return run;
    }
  }

  /** Stops the queries that still run, and ends the threads. */
  @Override
  public void close() {
    synchronized (running) {
      try {
        running.forEach(RunningQuery::close);
      } finally {
        pool.shutdown();
      }
    }
  }

  private static Thread newWorker(Runnable task) {
    Thread thread = new Thread(task, "cuboid-worker");
    thread.setDaemon(true);
    return thread;
  }
}
