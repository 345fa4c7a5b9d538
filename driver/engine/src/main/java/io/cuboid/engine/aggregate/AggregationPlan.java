package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.accumulator.AggregateState;
import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.accumulator.SpilledValues;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.engine.stream.ProjectOperator;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Assigns the calls of an aggregate node to the states that they need.
 *
 * <p>A plain state takes the input's rows. A DISTINCT state belongs to a branch: a separate hash
 * aggregation of the input by the keys and the state's arguments, which removes duplicates, and
 * spills and runs in parallel like any other. The state then takes the branch's groups as its rows.
 */
final class AggregationPlan {
  /**
   * DISTINCT states that have the same arguments.
   *
   * @param columns where those arguments lie among the projection's columns
   * @param mappings by state, over just those arguments
   */
  record DistinctBranch(int[] columns, List<Type> types, Map<Integer, AccumulatorInput> mappings) {}

  /**
   * The hash aggregations of one pass over the input: the main one, and one for each DISTINCT
   * branch.
   */
  record Groupings(HashAggregation main, List<HashAggregation> branches) {}

  private final OperatorContext context;
  private final SpilledValues spilledValues;
  private final boolean keepsOrder;
  private final List<Expr> keys;
  private final List<Aggregator> aggregators;
  private final List<AggregateState> states;
  private final ProjectionBuilder arguments = new ProjectionBuilder(List.of());
  private final Map<Integer, AccumulatorInput> plainMappings = new TreeMap<>();
  private final List<DistinctBranch> branches;

  AggregationPlan(
      Plan.Aggregate plan, FunctionDefinitions<Aggregator> functions, OperatorContext context) {
    this.context = context;
    spilledValues = new SpilledValues(context);
    keepsOrder =
        plan.calls().stream().anyMatch(call -> call.has(FunctionMetadata.Property.ORDER_SENSITIVE));
    keys = plan.keys();
    aggregators = plan.calls().stream().map(functions::implement).toList();
    states = aggregators.stream().map(Aggregator::state).distinct().toList();
    Map<List<Expr>, DistinctBranch> byValues = new LinkedHashMap<>();
    for (int index = 0; index < states.size(); index++) {
      AggregateState state = states.get(index);
      if (state.distinct()) {
        ProjectionBuilder values = new ProjectionBuilder(List.of());
        AccumulatorInput mapping = AccumulatorInput.of(state, values);
        byValues
            .computeIfAbsent(
                values.expressions(),
                list -> new DistinctBranch(arguments.addAll(list), values.types(), new TreeMap<>()))
            .mappings
            .put(index, mapping);
      } else {
        plainMappings.put(index, AccumulatorInput.of(state, arguments));
      }
    }
    branches = List.copyOf(byValues.values());
  }

  List<Type> keyTypes() {
    return keys.stream().map(Expr::type).toList();
  }

  List<DistinctBranch> branches() {
    return branches;
  }

  HashAggregation newAggregation(GroupLayout layout) {
    return new HashAggregation(context, layout, spilledValues, keepsOrder);
  }

  GroupLayout layout(List<Type> keyTypes) {
    return new GroupLayout(keyTypes, states);
  }

  GroupLayout layout(List<Type> keyTypes, DistinctBranch branch) {
    return new GroupLayout(
        Stream.concat(keyTypes.stream(), branch.types.stream()).toList(), List.of());
  }

  /**
   * Aggregates the input by all the keys. A group without aggregates is complete at its first row,
   * so reading then stops at {@code wanted} groups.
   */
  Groupings read(Operator input, long wanted) {
    HashAggregation main = newAggregation(layout(keyTypes()));
    List<HashAggregation> distinct =
        branches.stream().map(b -> newAggregation(layout(keyTypes(), b))).toList();
    List<int[]> distinctColumns = branches.stream().map(this::keysAndValues).toList();
    // A DISTINCT branch keeps NULL arguments, so every group reaches the main table through it.
    boolean feedsMain = !plainMappings.isEmpty() || branches.isEmpty();
    List<Expr> projection = Stream.concat(keys.stream(), arguments.expressions().stream()).toList();
    GroupInput plain = new GroupInput.Rows(plainMappings);
    GroupInput keysOnly = new GroupInput.Rows(Map.of());
    List<Batch> summaries = Collections.synchronizedList(new ArrayList<>());
    AtomicBoolean enough = new AtomicBoolean();
    PipelineWorkers.drain(
        new ProjectOperator(summarizing(input, summaries::add), projection).open(context),
        context,
        enough::get,
        number ->
            new PipelineWorkers.Sink() {
              @Override
              public void begin(Consumer<ScanHint> rows) {
                guardsOnly()
                    .forEach(column -> rows.accept(new ScanHint.NullsOnly(keys.size() + column)));
              }

              @Override
              public void accept(Batch rows) {
                if (feedsMain) {
                  main.worker(number).add(rows, plain);
                }
                if (states.isEmpty() && main.worker(number).groupsSeen() >= wanted) {
                  enough.set(true);
                }
                for (int i = 0; i < distinct.size(); i++) {
                  distinct
                      .get(i)
                      .worker(number)
                      .add(Batches.pick(rows, distinctColumns.get(i)), keysOnly);
                }
              }
            });
    summaries.forEach(summary -> main.worker(0).add(summary, GroupInput.STATES));
    return new Groupings(main, distinct);
  }

  /** Lets the input give partial states in place of rows, if statistics are all that they need. */
  private Operator summarizing(Operator input, Consumer<Batch> summaries) {
    List<List<Statistic>> needs = states.stream().map(AggregateState::asStatistics).toList();
    if (!keys.isEmpty() || needs.contains(List.of())) {
      return input;
    }
    List<Statistic> wanted = needs.stream().flatMap(List::stream).toList();
    return own -> input.open(own).wrap(rows -> new SummarizingCursor(rows, wanted, summaries));
  }

  /**
   * Adds a branch's groups, which are distinct keys and arguments, to its states in the main table.
   */
  void addDistinct(int branch, OperatorOutput values, HashAggregation main) {
    GroupInput input = new GroupInput.Rows(branches.get(branch).mappings);
    PipelineWorkers.drain(values, context, number -> rows -> main.worker(number).add(rows, input));
  }

  /** Cuts a batch so that each group with values on disk is alone, since its result may be long. */
  List<Batch> pieces(Batch groups, GroupLayout layout) {
    BitSet spilled = new BitSet();
    for (int index = 0; index < states.size(); index++) {
      spilled.or(spilledValues.spilledGroups(states.get(index), layout.state(groups, index)));
    }
    return SpilledValues.isolate(spilled, groups);
  }

  /** The calls' results for groups whose states are complete. */
  Batch results(Batch groups, GroupLayout layout) {
    List<Vector> results = new ArrayList<>();
    for (Aggregator aggregator : aggregators) {
      Batch state = layout.state(groups, states.indexOf(aggregator.state()));
      results.add(spilledValues.finish(aggregator, state));
    }
    return new Batch(results, groups.size());
  }

  /** The arguments of which only the NULLs matter, such as the one of {@code count(x)}. */
  private IntStream guardsOnly() {
    BitSet valued = new BitSet();
    plainMappings.values().forEach(mapping -> Arrays.stream(mapping.inputs()).forEach(valued::set));
    branches.forEach(branch -> Arrays.stream(branch.columns).forEach(valued::set));
    return IntStream.range(0, arguments.types().size()).filter(column -> !valued.get(column));
  }

  private int[] keysAndValues(DistinctBranch branch) {
    return IntStream.concat(
            IntStream.range(0, keys.size()),
            Arrays.stream(branch.columns).map(column -> keys.size() + column))
        .toArray();
  }
}
