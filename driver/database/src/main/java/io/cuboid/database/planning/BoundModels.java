package io.cuboid.database.planning;

import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.security.Rights;
import io.cuboid.database.security.Securable;
import io.cuboid.planner.Planner;
import io.cuboid.planner.binder.Binder;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The cubes and rollups as one statement sees them, each bound once. One that was bound with an
 * admin's rights from stored tables alone also serves later statements on the same snapshot.
 */
public final class BoundModels {
  private final StatementCatalog catalog;
  private final StatementCatalog.Environment environment;
  private final Map<ObjectId, Bound> bound = new HashMap<>();
  private final Set<ObjectId> open = new HashSet<>();

  /** A model, and the names that binding it looked up in {@code main}. */
  record Bound(Model model, List<String> reads) {}

  BoundModels(StatementCatalog catalog, StatementCatalog.Environment environment) {
    this.environment = environment;
    this.catalog = catalog;
  }

  /** The rollup must exist. */
  public Rollup rollup(String name) {
    return (Rollup) find(name).orElseThrow();
  }

  /** Fails if any table or column that it reads is gone. */
  public Optional<Model> find(String name) {
    Optional<Model> model = findForQuery(name);
    model.ifPresent(Model::requireAllFacts);
    return model;
  }

  /** The result may have broken facts, which fail only the queries that use them. */
  synchronized Optional<Model> findForQuery(String name) {
    return catalog
        .definitions()
        .relation(name)
        .filter(object -> object.kind() == ObjectKind.CUBE || object.kind() == ObjectKind.ROLLUP)
        .map(this::model);
  }

  /** Binds a definition that is being made, so that errors point into its statement. */
  public Model bind(Name name, ObjectDefinition definition) {
    Model model = bind(name, definition, catalog.rights(), UnaryOperator.identity());
    model.requireAllFacts();
    return model;
  }

  private synchronized Model bind(
      Name name,
      ObjectDefinition definition,
      Rights creator,
      UnaryOperator<CuboidException> explain) {
    Planner planner = catalog.withAuthor(creator).planner();
    ObjectId object = new ObjectId(definition.kind(), name.text());
    if (!open.add(object)) {
      throw SqlState.INVALID_STATEMENT.error(
          "The %s '%s' is defined in terms of itself"
              .formatted(object.kind().noun(), object.name()));
    }
    try {
      return definition instanceof ObjectDefinition.Cube cube
          ? CubeBinder.bind(name.text(), cube, planner.binder(), explain)
          : new RollupBinder(name, (ObjectDefinition.Rollup) definition, planner.binder()).bind();
    } finally {
      open.remove(object);
    }
  }

  private Model model(ObjectId object) {
    Binder.Options options = catalog.planner().options();
    Object key = List.of(object, options.caller(), options.maxGroupingSets());
    Bound known = bound.get(object);
    if (known == null && catalog.rights().isAdmin()) {
      known = environment.plans().findModel(key, catalog.definitions());
    }
    if (known != null) {
      // Records the names as read by this statement too.
      known.reads.forEach(name -> catalog.view(SchemaNames.MAIN, name));
    } else {
      int earlier = catalog.reads().size();
      known = new Bound(bindStored(object), catalog.reads().since(earlier));
      if (catalog.security().isAllAdmin() && !catalog.reads().isVolatile()) {
        environment.plans().keepModel(key, catalog.definitions(), known);
      }
    }
    bound.put(object, known);
    return known.model;
  }

  private Model bindStored(ObjectId object) {
    environment.counters().modelsBound().increment();
    boolean circular = open.contains(object);
    try {
      return bind(
          new Name(object.name(), 0, 0),
          catalog.definitions().definition(object.kind(), object.name()).orElseThrow(),
          catalog.rights().ofOwner(Securable.inMain(object.name())),
          e -> catalog.guard().discreet(namingModel(object, e)));
    } catch (CuboidException e) {
      throw circular ? e : namingModel(object, e);
    }
  }

  private static CuboidException namingModel(ObjectId object, CuboidException e) {
    return e.state().code().startsWith("42")
        ? e.state()
            .error(
                "The %s '%s' no longer works. In its definition: %s"
                    .formatted(object.kind().noun(), object.name(), e.getMessage()),
                e)
        : e;
  }
}
