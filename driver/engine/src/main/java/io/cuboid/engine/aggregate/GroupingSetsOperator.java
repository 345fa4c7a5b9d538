package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Several groupings in one pass. The input is grouped by all the keys; then each set, the widest
 * first, is merged from the smallest finished one that has its keys. Only one set at a time is in a
 * hash table, and the finished ones wait in spools, so any number fit in memory.
 */
public record GroupingSetsOperator(
    Plan.GroupingSets plan, Operator input, FunctionDefinitions<Aggregator> functions)
    implements Operator {

  /**
   * A finished grouping set, from which coarser ones can be merged. Its rows start with its keys.
   *
   * @param groups the states, of which the DISTINCT ones are still empty
   * @param distinct each DISTINCT branch's values
   */
  private record FinishedSet(BitSet keys, Spool groups, List<Spool> distinct) {
    long rows() {
      return groups.rows() + distinct.stream().mapToLong(Spool::rows).sum();
    }
  }

  @Override
  public OperatorOutput open(OperatorContext context) {
    return new Derivation(context).run();
  }

  private BitSet keysOf(int set) {
    BitSet keys = new BitSet();
    plan.sets().get(set).forEach(keys::set);
    return keys;
  }

  private final class Derivation {
    private final OperatorContext context;
    private final AggregationPlan aggregation;
    private final List<Type> keyTypes;
    private final List<FinishedSet> summaries = new ArrayList<>();
    private final Spool output;

    Derivation(OperatorContext context) {
      this.context = context;
      aggregation = new AggregationPlan(plan.finest(), functions, context);
      keyTypes = aggregation.keyTypes();
      output = context.spool(plan.types());
    }

    OperatorOutput run() {
      BitSet all = new BitSet();
      all.set(0, keyTypes.size());
      summaries.add(summarize(all, aggregation.read(input, Plan.Limit.ALL)));
      IntStream.range(0, plan.sets().size())
          .boxed()
          .sorted(Comparator.comparingInt(set -> -keysOf(set).cardinality()))
          .forEachOrdered(set -> emit(set, summary(keysOf(set))));
      for (FinishedSet summary : summaries) {
        summary.groups.close();
        summary.distinct.forEach(Spool::close);
      }
      return BatchReaders.output(output, context);
    }

    private FinishedSet summary(BitSet keys) {
      BitSet missing = new BitSet();
      FinishedSet parent = summaries.get(0);
      for (FinishedSet candidate : summaries) {
        if (candidate.keys.equals(keys)) {
          return candidate;
        }
        missing.or(keys);
        missing.andNot(candidate.keys);
        if (missing.isEmpty() && candidate.rows() < parent.rows()) {
          parent = candidate;
        }
      }
      FinishedSet summary = summarize(keys, regroup(parent, keys));
      summaries.add(summary);
      return summary;
    }

    private AggregationPlan.Groupings regroup(FinishedSet parent, BitSet keys) {
      HashAggregation main = aggregation.newAggregation(aggregation.layout(typesOf(keys)));
      merge(parent.groups, parent.keys, keys, main);
      List<HashAggregation> branches = new ArrayList<>();
      for (AggregationPlan.DistinctBranch branch : aggregation.branches()) {
        HashAggregation values =
            aggregation.newAggregation(aggregation.layout(typesOf(keys), branch));
        merge(parent.distinct.get(branches.size()), parent.keys, keys, values);
        branches.add(values);
      }
      return new AggregationPlan.Groupings(main, branches);
    }

    /** Merges rows that start with the keys {@code from} into a grouping by fewer of them. */
    private void merge(Spool rows, BitSet from, BitSet to, HashAggregation grouping) {
      int[] keys = from.stream().toArray();
      int[] columns =
          IntStream.range(0, rows.types().size())
              .filter(i -> i >= keys.length || to.get(keys[i]))
              .toArray();
      PipelineWorkers.drain(
          BatchReaders.output(rows, context),
          context,
          number ->
              batch ->
                  grouping.worker(number).add(Batches.pick(batch, columns), GroupInput.STATES));
    }

    private FinishedSet summarize(BitSet keys, AggregationPlan.Groupings groupings) {
      List<Type> types = typesOf(keys);
      List<Spool> distinct = new ArrayList<>();
      for (AggregationPlan.DistinctBranch branch : aggregation.branches()) {
        distinct.add(
            spool(groupings.branches().get(distinct.size()), aggregation.layout(types, branch)));
      }
      return new FinishedSet(keys, spool(groupings.main(), aggregation.layout(types)), distinct);
    }

    private Spool spool(HashAggregation grouping, GroupLayout layout) {
      Spool spool = context.spool(layout.types());
      PipelineWorkers.drain(grouping.finish(), context, number -> spool::keep);
      return spool;
    }

    private void emit(int set, FinishedSet summary) {
      GroupLayout layout = aggregation.layout(typesOf(summary.keys));
      PipelineWorkers.drain(
          complete(summary, layout),
          context,
          number -> groups -> keepResults(set, summary.keys, groups, layout));
    }

    private OperatorOutput complete(FinishedSet summary, GroupLayout layout) {
      if (summary.distinct.isEmpty()) {
        return BatchReaders.output(summary.groups, context);
      }
      HashAggregation grouping = aggregation.newAggregation(layout);
      merge(summary.groups, summary.keys, summary.keys, grouping);
      for (int branch = 0; branch < summary.distinct.size(); branch++) {
        aggregation.addDistinct(
            branch, BatchReaders.output(summary.distinct.get(branch), context), grouping);
      }
      return grouping.finish();
    }

    private void keepResults(int set, BitSet keys, Batch groups, GroupLayout layout) {
      for (Batch piece : aggregation.pieces(groups, layout)) {
        output.keep(resultRows(set, keys, piece, layout));
      }
    }

    private Batch resultRows(int set, BitSet keys, Batch groups, GroupLayout layout) {
      List<Vector> columns = new ArrayList<>();
      for (int key = 0, present = 0; key < keyTypes.size(); key++) {
        columns.add(
            keys.get(key)
                ? groups.column(present++)
                : Vector.repeat(keyTypes.get(key), null, groups.size()));
      }
      columns.addAll(aggregation.results(groups, layout).columns());
      columns.add(Vector.repeat(Type.INTEGER, (long) set, groups.size()));
      return new Batch(columns, groups.size());
    }

    private List<Type> typesOf(BitSet keys) {
      return keys.stream().mapToObj(keyTypes::get).toList();
    }
  }
}
