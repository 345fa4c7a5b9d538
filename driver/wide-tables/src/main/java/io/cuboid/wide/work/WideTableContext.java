package io.cuboid.wide.work;

import io.cuboid.columnar.Store;
import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.Transaction;
import io.cuboid.spi.change.WideQuery;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.source.Source;
import io.cuboid.wide.tree.PlanRunner;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The database, as wide tables use it from their own threads. */
public interface WideTableContext {
  Store store();

  /** Where each wide table has a folder of its own. */
  Path folder();

  ZoneId zone();

  /** A wide table's definition over its tables as they are now. */
  WideQuery query(String name, Cancellation cancellation);

  /** A wide table's options, read without reaching any source. */
  Map<String, String> options(String name);

  /** The current definitions of the sources and settings, on which any {@link #query} depends. */
  List<StoredDefinition> setup();

  Source source(String name);

  PlanRunner runner(Cancellation cancellation);

  /** Makes a change and commits it, together with the rollups that it affects. */
  void write(Cancellation cancellation, Consumer<Transaction> change);
}
