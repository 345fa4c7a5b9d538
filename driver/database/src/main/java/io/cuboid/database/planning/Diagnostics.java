package io.cuboid.database.planning;

import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** One statement's warnings, and the views that it has read, one of which may be why it fails. */
public final class Diagnostics {
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<String> viewsRead = new ArrayList<>();

  public synchronized void warn(String warning) {
    warnings.add(warning);
  }

  /** Warns that a listing skips something which cannot be read. */
  public void leaveOut(String name, CuboidException failure) {
    Cancellation.current().check();
    warn(name + " is left out of the listing: " + failure.getMessage());
  }

  /** System tables are filled while a query runs, so this may grow until its last row. */
  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  synchronized void recordView(String name) {
    viewsRead.add(name);
  }

  /**
   * Does some planning. If that fails because a view has lost what it reads, the error names the
   * view, since its line and column are then in text that the user did not send.
   */
  public <T> T namingBrokenViews(StatementCatalog catalog, Supplier<T> planning) {
    int first = viewCount();
    try {
      return planning.get();
    } catch (CuboidException e) {
      if (e.state().code().startsWith("42")) {
        innermostFirst(first).forEach(view -> check(view, catalog));
      }
      throw e;
    }
  }

  private synchronized int viewCount() {
    return viewsRead.size();
  }

  /** A view is looked up before those that it reads. */
  private synchronized List<String> innermostFirst(int first) {
    List<String> views =
        new ArrayList<>(new LinkedHashSet<>(viewsRead.subList(first, viewsRead.size())));
    Collections.reverse(views);
    return views;
  }

  private static void check(String view, StatementCatalog catalog) {
    try {
      catalog.view(SchemaNames.MAIN, view).ifPresent(catalog.insideView(view).planner()::prepare);
    } catch (CuboidException e) {
      throw e.state()
          .error(
              "The view '" + view + "' no longer works. In its definition: " + e.getMessage(), e);
    }
  }
}
