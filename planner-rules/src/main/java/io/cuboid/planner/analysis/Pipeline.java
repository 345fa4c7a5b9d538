package io.cuboid.planner.analysis;

import io.cuboid.planner.binding.CallResolver;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Calcite's parts, set up for one query. Its catalog holds just that query's leaves. */
final class Pipeline {
  private static final RexBuilder REX = new RexBuilder(Types.FACTORY);

  private final CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
  private final Map<String, RelNode> leaves = new HashMap<>();
  private final RelOptCluster cluster =
      RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), REX);
  private final Validator validator;
  private final Converter converter;

  Pipeline(Analyzer analyzer, Skeletons skeletons) {
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(schema, List.of(), Types.FACTORY, CalciteConnectionConfig.DEFAULT);
    validator = new Validator(analyzer, skeletons, catalog);
    converter = new Converter(validator, catalog, cluster, leaves);
  }

  /** The name under which Calcite finds some rows. */
  SqlNode leaf(List<Column> columns, Function<CallResolver, Plan> plan) {
    String name = "$leaf" + leaves.size();
    RelDataType row =
        Types.row(
            columns.stream().map(Column::name).toList(),
            columns.stream().map(Column::type).toList());
    leaves.put(name, new Leaf(cluster, row, plan));
    schema.add(
        name,
        new AbstractTable() {
          @Override
          public RelDataType getRowType(RelDataTypeFactory factory) {
            return row;
          }
        });
    return new SqlIdentifier(name, SqlParserPos.ZERO);
  }

  RelNode relation(SqlNode skeleton) {
    return converter.relation(validator.validate(skeleton));
  }

  List<String> columnNames(SqlNode skeleton) {
    return validator.columnNames(skeleton);
  }
}
