package io.cuboid.planner.optimizer;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;

import io.cuboid.planner.algebra.Logic;
import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.SharedPlans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides for each {@link Plan.Shared} query whether it is computed once or inlined, and applies
 * the other rules, which never see such a node.
 *
 * <p>Each shared query first becomes a scan of a {@link SharedTable}. Optimizing the plans that
 * scan it shows which rows and columns they need. It is then inlined, or narrowed to those and
 * optimized on its own. Queries are decided from the outermost inwards, so all reads of one are
 * known by then. The rules always start from a plan as it was written: pushing filters twice would
 * lose the guards of row policies.
 */
final class ShareSubplans implements Rule {
  private final Rule rules;
  private final Statistics statistics;
  private final Map<Plan.Shared, SharedTable> tables = new LinkedHashMap<>();

  /** The main plan, and then each query that stays shared. */
  private final List<Fragment> fragments = new ArrayList<>();

  private boolean hasFences;

  ShareSubplans(Rule rules, Statistics statistics) {
    this.rules = rules;
    this.statistics = statistics;
  }

  /**
   * A plan that is optimized on its own. It computes some fields of a table, or else the result.
   */
  private final class Fragment {
    final @Nullable SharedTable table;
    final List<Integer> fields;
    Plan written;
    private @Nullable Plan optimized;

    Fragment(@Nullable SharedTable table, List<Integer> fields, Plan written) {
      this.table = table;
      this.fields = fields;
      this.written = written;
    }

    Plan optimized() {
      if (optimized == null) {
        optimized = rules.apply(written);
      }
      return optimized;
    }

    void inline(Set<SharedTable> inlined) {
      if (SharedTable.scannedBy(written).stream().anyMatch(inlined::contains)) {
        written =
            written.mapScans(
                scan ->
                    scan.table() instanceof SharedTable shared && inlined.contains(shared)
                        ? shared.query()
                        : scan);
        optimized = null;
      }
    }
  }

  @Override
  public Plan apply(Plan plan) {
    tables.clear();
    fragments.clear();
    hasFences = OptimizationFence.isIn(plan);
    fragments.add(
        new Fragment(null, List.of(), asTables(SharedPlans.normalize(plan, table -> false))));
    Map<Integer, List<SharedTable>> byDepth = new TreeMap<>(Comparator.reverseOrder());
    tables
        .values()
        .forEach(
            table ->
                byDepth.computeIfAbsent(table.depth(), unused -> new ArrayList<>()).add(table));
    byDepth.values().forEach(this::decide);
    return assemble();
  }

  private Plan asTables(Plan plan) {
    if (!(plan instanceof Plan.Shared shared)) {
      return plan.mapInputs(this::asTables);
    }
    SharedTable table = tables.get(shared);
    if (table == null) {
      table = new SharedTable(shared.name(), asTables(shared.input()), rules, statistics);
      tables.put(shared, table);
    }
    return new Plan.Scan(table, Hints.NONE);
  }

  /** Takes tables of which none reads another. */
  private void decide(List<SharedTable> candidates) {
    Map<SharedTable, Long> mentions =
        fragments.stream()
            .flatMap(fragment -> SharedTable.scannedBy(fragment.written).stream())
            .collect(groupingBy(table -> table, counting()));
    Map<Boolean, List<SharedTable>> repeated =
        candidates.stream().collect(partitioningBy(table -> mentions.getOrDefault(table, 0L) > 1));
    Set<SharedTable> inlined = new HashSet<>(repeated.getOrDefault(false, List.of()));
    if (inlined.size() < candidates.size()) {
      Map<Table, List<SharedRead>> allReads =
          fragments.stream()
              .flatMap(fragment -> SharedRead.allIn(fragment.optimized(), statistics).stream())
              .collect(groupingBy(read -> read.scan().table()));
      for (SharedTable table : repeated.getOrDefault(true, List.of())) {
        List<SharedRead> reads = allReads.getOrDefault(table, List.of());
        Fragment narrowed = narrowed(table, reads);
        if (SharedPlans.isVolatile(table.query())
            || (reads.size() > 1
                && (!SharedTable.canFail(narrowed.optimized()) || SharedRead.wantEveryValue(reads))
                && SharingCost.pays(table, narrowed.optimized(), reads, rules, statistics))) {
          fragments.add(narrowed);
        } else {
          inlined.add(table);
        }
      }
    }
    fragments.forEach(fragment -> fragment.inline(inlined));
  }

  /** The table's query with only the rows and columns that some read needs. */
  private Fragment narrowed(SharedTable table, List<SharedRead> reads) {
    List<Expr> branches = reads.stream().map(read -> Expr.allOf(read.conditions())).toList();
    // A condition on one column may go further down than one on all.
    List<Expr> conditions = new ArrayList<>();
    for (int column : Plans.read(branches).stream().toArray()) {
      conditions.addAll(
          Logic.implied(
              branches, each -> each.references().stream().allMatch(read -> read == column)));
    }
    conditions.addAll(Logic.implied(branches, each -> true));
    // They may have passed a fence on their way to the scans, and so must still not come to fail.
    Plan rows =
        Plans.filter(
            hasFences ? OptimizationFence.around(table.query()) : table.query(), conditions);
    long wanted = reads.stream().mapToLong(read -> read.demand().rowsWanted()).max().orElse(0);
    rows = wanted == Plan.Limit.ALL ? rows : new Plan.Limit(rows, 0, wanted);
    List<Integer> fields =
        reads.stream().flatMap(read -> read.scan().fields().stream()).distinct().sorted().toList();
    return new Fragment(
        table, fields, Plans.project(rows, fields.stream().map(Plans.columns(rows)::get).toList()));
  }

  /** Puts the fragments together, the innermost first. */
  private Plan assemble() {
    Map<Table, Function<Plan.Scan, Plan>> readers = new HashMap<>();
    for (int id = fragments.size() - 1; id > 0; id--) {
      Fragment fragment = fragments.get(id);
      SharedTable table = Objects.requireNonNull(fragment.table);
      List<String> names =
          fragment.fields.stream().map(field -> table.columns().get(field).name()).toList();
      Plan query = new NameOutputColumns(names).apply(withShared(fragment.optimized(), readers));
      Plan shared = new Plan.Shared(id, table.qualifiedName(), query);
      readers.put(table, scan -> read(scan, shared, fragment.fields));
    }
    return withShared(fragments.get(0).optimized(), readers);
  }

  private static Plan withShared(Plan plan, Map<Table, Function<Plan.Scan, Plan>> readers) {
    if (plan instanceof Plan.Scan scan && scan.table() instanceof SharedTable table) {
      return Objects.requireNonNull(readers.get(table)).apply(scan);
    }
    return new MergeProjections().rewrite(plan.mapInputs(input -> withShared(input, readers)));
  }

  /**
   * A plan that was optimized again after its reads were collected may scan one more field. The
   * first optimization showed that its value does not matter.
   */
  private static Plan read(Plan.Scan scan, Plan shared, List<Integer> fields) {
    List<Expr> values = new ArrayList<>();
    for (int field : scan.fields()) {
      Type type = scan.table().columns().get(field).type();
      int position = fields.indexOf(field);
      values.add(position < 0 ? new Expr.Literal(null, type) : new Expr.ColumnRef(position, type));
    }
    return Plans.project(shared, values);
  }
}
