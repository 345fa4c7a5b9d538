package io.cuboid.database.security;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Migrates the rules of format 1. It folded names further than the catalog did, ß to ss and
 * ligatures to their letters, so each rule goes to whatever the catalog has of that folded name.
 * The catalog knows no users, and no tables or columns of sources: such names are listed as they
 * were stored, for {@link StoredRules#key} to match.
 */
final class Format1Rules {
  /** What the extra folding can have produced. */
  private static final Pattern FOLDED = Pattern.compile("ss|st|f[fil]|\\P{ASCII}");

  private final StoredRules old;
  private final CatalogSnapshot definitions;
  private final List<List<String>> unrecovered = new ArrayList<>();

  Format1Rules(StoredRules old, CatalogSnapshot definitions) {
    this.old = old;
    this.definitions = definitions;
  }

  static String key(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  StoredRules migrate() {
    Stream.of(
            old.users().stream().map(StoredRules.User::name),
            old.roles().stream(),
            old.policies().stream().map(StoredRules.Policy::name))
        .flatMap(names -> names)
        .forEach(this::keep);
    StoredRules rules =
        new StoredRules(
            old.secret(),
            old.users(),
            old.roles(),
            old.members(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            unrecovered);
    for (StoredRules.Grant grant : old.grants()) {
      for (Securable on : objects(grant.on())) {
        columns(on, grant.column())
            .forEach(
                column ->
                    rules
                        .grants()
                        .add(new StoredRules.Grant(on, grant.privilege(), column, grant.to())));
      }
    }
    for (StoredRules.Restriction restriction : old.restrictions()) {
      for (Securable on : objects(restriction.on())) {
        columns(on, restriction.column())
            .forEach(column -> rules.restrictions().add(new StoredRules.Restriction(on, column)));
      }
    }
    for (StoredRules.Policy policy : old.policies()) {
      for (Securable on : objects(policy.on())) {
        rules
            .policies()
            .add(new StoredRules.Policy(policy.name(), on, policy.to(), policy.condition()));
      }
    }
    old.owners()
        .forEach(
            owner ->
                lastMade(owner.of())
                    .ifPresent(of -> rules.owners().add(new StoredRules.Owner(of, owner.user()))));
    for (StoredRules.Request request : old.requests()) {
      Securable on = objects(request.on()).get(0);
      rules
          .requests()
          .add(
              new StoredRules.Request(
                  request.id(),
                  request.at(),
                  request.user(),
                  on,
                  columns(on, request.column()).get(0),
                  request.reason(),
                  request.state(),
                  request.decidedBy(),
                  request.answer()));
    }
    return rules;
  }

  /**
   * The owner stored for a folded name is that of its newest object, which is unknown among tables.
   */
  private Optional<Securable> lastMade(Securable stored) {
    List<Securable> all = objects(stored);
    return all.size() > 1 && all.stream().anyMatch(each -> each.is(ObjectKind.TABLE, definitions))
        ? Optional.empty()
        : Optional.of(all.get(all.size() - 1));
  }

  /**
   * The objects of a folded name, at least one. All but tables come in the order of their creation.
   */
  private List<Securable> objects(Securable stored) {
    if (stored.isReport() || stored.schema().equals(SchemaNames.MAIN)) {
      List<String> names = stored.isReport() ? definitions.names(ObjectKind.REPORT) : relations();
      return spellings(stored.name(), names).stream()
          .map(name -> new Securable(stored.schema(), name))
          .toList();
    }
    List<String> schemas = spellings(stored.schema(), definitions.names(ObjectKind.SOURCE));
    schemas.forEach(schema -> keep(schema, stored.name()));
    return schemas.stream().map(schema -> new Securable(schema, stored.name())).toList();
  }

  private List<String> relations() {
    List<String> kinds = List.of(ObjectKind.VIEW.noun(), ObjectKind.CUBE.noun());
    return Plans.concat(
        definitions.tables().tableNames(),
        definitions.tables().definitions().stream()
            .filter(each -> kinds.contains(each.kind()))
            .map(StoredDefinition::name)
            .toList());
  }

  private List<String> columns(Securable object, String stored) {
    Optional<SourceTable> table =
        definitions
            .tables()
            .table(object.name())
            .filter(found -> object.schema().equals(SchemaNames.MAIN));
    if (table.isEmpty()) {
      keep(object.schema(), object.name(), stored);
      return List.of(stored);
    }
    return spellings(stored, table.get().columns().stream().map(Column::name).toList());
  }

  private static List<String> spellings(String stored, List<String> names) {
    List<String> found =
        names.stream().filter(name -> key(name).equals(stored)).map(Names::key).toList();
    return found.isEmpty() ? List.of(stored) : found;
  }

  private void keep(String... path) {
    if (FOLDED.matcher(path[path.length - 1]).find()) {
      StoredRules.addOnce(unrecovered, List.of(path));
    }
  }
}
