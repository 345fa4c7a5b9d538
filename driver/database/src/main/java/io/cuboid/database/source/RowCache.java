package io.cuboid.database.source;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a source's tables, each with the columns that were asked for. Whoever finds no fresh
 * copy loads one while the others wait for it. Past the size limit, the least recently used go.
 */
final class RowCache implements AutoCloseable {
  private final int seconds;
  private final long maxBytes;
  private final Path tempDirectory;
  private final Map<String, TableCopy> copies = new LinkedHashMap<>(16, 0.75f, true);
  private final Set<String> loading = new HashSet<>();

  /** When each table was last expired. A load that was under way by then is too old as well. */
  private final Map<String, Long> expiredNanos = new HashMap<>();

  RowCache(int seconds, long maxBytes, Path tempDirectory) {
    this.seconds = seconds;
    this.maxBytes = maxBytes;
    this.tempDirectory = tempDirectory;
  }

  /** Reads a plan of one scan from a copy. */
  ScanHandle retrieval(Plan plan) {
    Plan.Scan scan = plan.firstScan();
    return new ScanHandle() {
      @Override
      public List<String> describe() {
        return List.of("from a copy of the source's rows, at most " + seconds + " seconds old");
      }

      @Override
      public Splits open(ScanContext context) {
        return copy(scan, context).read(plan, context);
      }
    };
  }

  synchronized void expire(String table) {
    expiredNanos.put(table, System.nanoTime());
  }

  @Override
  public synchronized void close() {
    copies.values().forEach(TableCopy::close);
    copies.clear();
  }

  private TableCopy copy(Plan.Scan scan, ScanContext context) {
    String name = scan.table().qualifiedName();
    SortedSet<Integer> fields = new TreeSet<>(scan.fields());
    long asked = System.nanoTime();
    synchronized (this) {
      awaitLoad(name, context.cancellation());
      TableCopy known = copies.get(name);
      if (known != null
          && isFresh(known, asked)
          && !isExpired(known, name)
          && known.isOf(scan.table())) {
        if (known.fields().containsAll(fields)) {
          return known;
        }
        fields.addAll(known.fields());
      }
      loading.add(name);
    }
    TableCopy loaded = null;
    try {
      loaded =
          TableCopy.load(
              new Plan.Scan(scan.table(), List.copyOf(fields), scan.hints()),
              context,
              tempDirectory);
      return loaded;
    } finally {
      finishLoad(name, loaded);
    }
  }

  private synchronized void awaitLoad(String name, Cancellation cancellation) {
    try (Cancellation.Registration unused = cancellation.whenCancelled(this::wakeAll)) {
      while (loading.contains(name)) {
        cancellation.check();
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      cancellation.cancel("The statement's thread was interrupted");
      cancellation.check();
    }
  }

  private synchronized void wakeAll() {
    notifyAll();
  }

  private synchronized void finishLoad(String name, @Nullable TableCopy loaded) {
    loading.remove(name);
    notifyAll();
    TableCopy replaced = loaded == null ? null : copies.put(name, loaded);
    if (replaced != null) {
      replaced.close();
    }
    long bytes = copies.values().stream().mapToLong(TableCopy::bytes).sum();
    long now = System.nanoTime();
    for (Iterator<TableCopy> oldestFirst = copies.values().iterator(); oldestFirst.hasNext(); ) {
      TableCopy copy = oldestFirst.next();
      // A load that outlasts cache_seconds stays for those who waited for it.
      if (bytes > maxBytes || (copy != loaded && !isFresh(copy, now))) {
        bytes -= copy.bytes();
        copy.close();
        oldestFirst.remove();
      }
    }
  }

  private boolean isExpired(TableCopy copy, String table) {
    Long expired = expiredNanos.get(table);
    return expired != null && copy.startedNanos() - expired < 0;
  }

  private boolean isFresh(TableCopy copy, long when) {
    return when - copy.startedNanos() < TimeUnit.SECONDS.toNanos(seconds);
  }
}
