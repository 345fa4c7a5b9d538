package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.catalog.SchemaNames;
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
record ModelCreator(ObjectReference target, StatementContext context) {
  List<String> cube(ObjectDefinition.Cube definition) {
    StatementCatalog after = define(definition);
    Cube cube = (Cube) after.models().bind(target.written().name(), definition);
    return new CubeDataCheck(cube, new FactReader(after.planner().queries())).run();
  }

  List<String> rollup(ObjectDefinition.Rollup written) {
    ObjectDefinition.Rollup definition = withMeasures(written);
    StatementCatalog after = define(definition);
    Rollup rollup = (Rollup) after.models().bind(target.written().name(), definition);
    RollupRefresh.build(rollup, context.over(after));
    List<String> warnings = new ArrayList<>();
    if (!rollup.measuresLeftOut().isEmpty()) {
      warnings.add(
          "The rollup leaves out %s, which cannot be put together from parts"
              .formatted(String.join(", ", rollup.measuresLeftOut())));
    }
    if (definition.maxAge().isEmpty()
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
  private ObjectDefinition.Rollup withMeasures(ObjectDefinition.Rollup definition) {
    StatementCatalog catalog = context.catalog();
    QualifiedName on = catalog.definitions().resolve(definition.target());
    Optional<ObjectKind> kind =
        catalog
            .definitions()
            .relation(on.name().text())
            .filter(node -> on.schema().orElseThrow().is(SchemaNames.MAIN))
            .map(ObjectId::kind);
    if (kind.equals(Optional.of(ObjectKind.VIEW))) {
      throw target.error(
          SqlState.INVALID_STATEMENT,
          "A rollup stands on a cube or a table, and '%s' is a view; make it a fact of a cube"
              .formatted(definition.target()));
    }
    return kind.equals(Optional.of(ObjectKind.CUBE)) || !definition.measures().isEmpty()
        ? definition
        : definition.with(
            RollupBinder.defaultMeasures(catalog.relations().columns(definition.target())));
  }

  private StatementCatalog define(ObjectDefinition.Storable definition) {
    StoredDefinition stored = CatalogSnapshot.toStored(target.name(), definition);
    context.transaction().define(stored);
    return context.catalog().over(context.definitions().with(stored));
  }
}
