package io.cuboid.database.statement.dml;

import static java.util.stream.Collectors.joining;

import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ReplaceClause;
import io.cuboid.planner.statement.TargetRows;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The second half of an {@code INSERT ... REPLACE}: check the new rows, and delete the old. */
interface RowReplacement {
  /** The query of a REPLACE WHERE, which may have parameters. */
  default Optional<StatementQuery> condition() {
    return Optional.empty();
  }

  /** Called once the new rows are appended. */
  void deleteReplaced(List<Expr.Literal> arguments);

  /** The replacement by new rows that have values for the {@code filled} fields. */
  static RowReplacement of(ReplaceClause replacing, DmlTarget old, List<Integer> filled) {
    if (replacing instanceof ReplaceClause.Where where) {
      return new Where(where.rows(), old, old.selectIds(where.rows()));
    }
    if (replacing instanceof ReplaceClause.Matching matching) {
      for (Name key : matching.columns()) {
        if (!filled.containsAll(old.fields(List.of(key)))) {
          throw key.error(
              SqlState.INVALID_STATEMENT,
              "The new rows have no '" + key.text() + "' to replace by; add it to their columns");
        }
      }
      return new Matching(old.fields(matching.columns()), matching.unique(), old);
    }
    return arguments -> {};
  }

  /** The first values of a row, by name, for a message. */
  private static String describe(Batch batch, int row, List<String> names) {
    return IntStream.range(0, names.size())
        .mapToObj(
            at -> {
              Object value = batch.column(at).get(row);
              return names.get(at)
                  + " = "
                  + (value == null ? "NULL" : Values.toText(value, batch.column(at).type()));
            })
        .collect(joining(", ", "(", ")"));
  }

  /** {@code REPLACE WHERE}. A new row outside the condition would be doubled by a second run. */
  record Where(TargetRows rows, DmlTarget old, StatementQuery oldIds) implements RowReplacement {
    @Override
    public Optional<StatementQuery> condition() {
      return Optional.of(oldIds);
    }

    @Override
    public void deleteReplaced(List<Expr.Literal> arguments) {
      DmlTarget fresh = old.appended();
      List<TargetRows.Value> values =
          new ArrayList<>(fresh.fields().stream().map(fresh::value).toList());
      values.add(rows.condition().orElseThrow());
      List<Column> types = new ArrayList<>(fresh.columns());
      types.add(new Column("inside", Type.BOOLEAN));
      List<Expr.Literal> own = arguments.subList(0, oldIds.parameterCount());
      Plan tested = fresh.select("new rows", rows.all(), values, types).plan(own);
      old.context().execute(tested, this::refuseOutsiders);
      old.delete(oldIds.plan(own));
    }

    private void refuseOutsiders(Batch batch) {
      for (int row = 0; row < batch.size(); row++) {
        if (!Boolean.TRUE.equals(batch.column(old.columns().size()).get(row))) {
          throw SqlState.BAD_DATA.error(
              "The new row "
                  + describe(batch, row, old.names())
                  + " is outside the REPLACE WHERE condition");
        }
      }
    }
  }

  /**
   * {@code REPLACE PARTITIONS} and {@code REPLACE ON}. NULL matches NULL, so a rerun changes
   * nothing.
   */
  record Matching(List<Integer> keys, boolean unique, DmlTarget old) implements RowReplacement {
    @Override
    public void deleteReplaced(List<Expr.Literal> arguments) {
      Plan newKeys = old.appended().scan(keys);
      List<Expr> columns = Expr.columnsOf(newKeys.types());
      List<String> names = newKeys.columns().stream().map(Column::name).toList();
      StatementContext context = old.context();
      if (unique) {
        AggregateCall count = context.engine().functions().bindAggregate("count", List.of());
        List<String> counted = Stream.concat(names.stream(), Stream.of("rows")).toList();
        context.execute(
            new Plan.Aggregate(newKeys, columns, List.of(count), counted),
            batch -> refuseRepeats(batch, names));
      }
      DmlTarget identified = old.withRowIds();
      List<Integer> fields =
          Stream.concat(keys.stream(), Stream.of(identified.lastField())).toList();
      Plan replaced =
          new Plan.Join(
              Plan.Join.Kind.SEMI,
              identified.scan(fields),
              unique ? newKeys : new Plan.Aggregate(newKeys, columns, List.of(), names),
              columns.stream().map(key -> new Plan.Join.Key(key, key, true)).toList(),
              Expr.Literal.TRUE);
      old.delete(replaced);
    }

    private void refuseRepeats(Batch batch, List<String> names) {
      for (int row = 0; row < batch.size(); row++) {
        if (!Long.valueOf(1).equals(batch.column(keys.size()).get(row))) {
          throw SqlState.BAD_DATA.error(
              "Several new rows have the key "
                  + describe(batch, row, names)
                  + "; REPLACE ON takes one for each");
        }
      }
    }
  }
}
