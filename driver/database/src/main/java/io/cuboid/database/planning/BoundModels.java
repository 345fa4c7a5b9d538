package io.cuboid.database.planning;

import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.security.Rights;
import io.cuboid.planner.Planner;
import io.cuboid.planner.catalog.Model;
import io.cuboid.planner.cube.CubeBinder;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.planner.rollup.RollupBinder;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The cubes and rollups as one statement sees them, each bound once. */
public final class BoundModels {
  private final StatementCatalog catalog;
  private final Map<DependencyGraph.ObjectId, Model> bound = new HashMap<>();
  private final Set<DependencyGraph.ObjectId> open = new HashSet<>();

  BoundModels(StatementCatalog catalog) {
    this.catalog = catalog;
  }

  /** For one that exists. */
  public Rollup rollup(String name) {
    return (Rollup) find(name).orElseThrow();
  }

  /** Fails for one that has lost any of what it reads. */
  public Optional<Model> find(String name) {
    Optional<Model> model = findForQuery(name);
    model.ifPresent(Model::requireAllFacts);
    return model;
  }

  /** Perhaps with broken facts, which fail only the queries that use them. */
  public synchronized Optional<Model> findForQuery(String name) {
    return catalog
        .definitions()
        .relation(name)
        .filter(node -> node.kind() == ObjectKind.CUBE || node.kind() == ObjectKind.ROLLUP)
        .map(this::model);
  }

  /** Binds a definition that is being made, so that errors point into its statement. */
  public Model bind(Name name, ObjectDefinition blueprint) {
    Model model = bind(name, blueprint, catalog.security().rights(), UnaryOperator.identity());
    model.requireAllFacts();
    return model;
  }

  private synchronized Model bind(
      Name name,
      ObjectDefinition blueprint,
      Rights creator,
      UnaryOperator<CuboidException> explain) {
    Planner planner = catalog.withAuthor(creator).planner();
    DependencyGraph.ObjectId node = new DependencyGraph.ObjectId(blueprint.kind(), name.text());
    if (!open.add(node)) {
      throw SqlState.INVALID_STATEMENT.error(
          "The %s '%s' is defined in terms of itself".formatted(node.kind().noun(), node.name()));
    }
    try {
      return blueprint instanceof ObjectDefinition.Cube cube
          ? CubeBinder.bind(name.text(), cube, planner.binder(), explain)
          : new RollupBinder(name, (ObjectDefinition.Rollup) blueprint, planner.binder()).bind();
    } finally {
      open.remove(node);
    }
  }

  private Model model(DependencyGraph.ObjectId node) {
    Model model = bound.get(node);
    if (model == null) {
      boolean circular = open.contains(node);
      try {
        model =
            bind(
                new Name(node.name(), 0, 0),
                catalog.definitions().blueprint(node.kind(), node.name()).orElseThrow(),
                catalog.security().rights().ofCreator(node.name()),
                e -> catalog.guard().discreet(blaming(node, e)));
      } catch (CuboidException e) {
        throw circular ? e : blaming(node, e);
      }
      bound.put(node, model);
    }
    return model;
  }

  private static CuboidException blaming(DependencyGraph.ObjectId node, CuboidException e) {
    return e.state().code().startsWith("42")
        ? e.state()
            .error(
                "The %s '%s' no longer works. In its definition: %s"
                    .formatted(node.kind().noun(), node.name(), e.getMessage()),
                e)
        : e;
  }
}
