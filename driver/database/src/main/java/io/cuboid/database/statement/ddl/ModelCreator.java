package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.maintenance.RollupRefresh;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.cube.CubeDataCheck;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.planner.rollup.RollupBinder;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The part of {@code CREATE} that is particular to cubes and rollups. Each returns its warnings.
 */
record ModelCreator(ObjectReference target, Transaction transaction, StatementContext context) {
  List<String> cube(ObjectDefinition.Cube blueprint) {
    StatementCatalog after = define(blueprint);
    Cube cube = (Cube) after.models().bind(target.written().name(), blueprint);
    return new CubeDataCheck(cube, new FactReader(after.planner().queries())).run();
  }

  List<String> rollup(ObjectDefinition.Rollup written) {
    ObjectDefinition.Rollup blueprint = withMeasures(written);
    StatementCatalog after = define(blueprint);
    Rollup rollup = (Rollup) after.models().bind(target.written().name(), blueprint);
    RollupRefresh.build(rollup, transaction, context.over(after));
    List<String> warnings = new ArrayList<>();
    if (!rollup.measuresLeftOut().isEmpty()) {
      warnings.add(
          "The rollup leaves out %s, which cannot be put together from parts"
              .formatted(String.join(", ", rollup.measuresLeftOut())));
    }
    if (blueprint.maxAge().isEmpty()
        && rollup.summaries().stream()
            .anyMatch(summary -> RollupRefresh.isOutside(summary.fact()))) {
      warnings.add(
          "What the rollup holds of files and sources answers no query by itself; give it a MAX AGE for that");
    }

    return warnings;
  }

  /**
   * The default measures are written out, so that a later change to the table's columns does not
   * change them.
   */
  private ObjectDefinition.Rollup withMeasures(ObjectDefinition.Rollup blueprint) {
    StatementCatalog catalog = context.catalog();
    QualifiedName on = catalog.definitions().resolve(blueprint.target());
    Optional<ObjectKind> kind =
        catalog
            .definitions()
            .relation(on.name().text())
            .filter(node -> on.schema().orElseThrow().is(StatementCatalog.MAIN))
            .map(DependencyGraph.ObjectId::kind);
    if (kind.equals(Optional.of(ObjectKind.VIEW))) {
      throw target.error(
          SqlState.INVALID_STATEMENT,
          "A rollup stands on a cube or a table, and '%s' is a view; make it a fact of a cube"
              .formatted(blueprint.target()));
    }
    return kind.equals(Optional.of(ObjectKind.CUBE)) || !blueprint.measures().isEmpty()
        ? blueprint
        : blueprint.with(RollupBinder.defaultMeasures(catalog.columns(blueprint.target())));
  }

  private StatementCatalog define(ObjectDefinition.Storable blueprint) {
    transaction.define(CatalogSnapshot.of(target.name(), blueprint));
    return context
        .catalog()
        .over(context.catalog().definitions().with(CatalogSnapshot.of(target.name(), blueprint)));
  }
}
