package io.cuboid.database.catalog;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which objects read which, by the names in their definitions. It reaches no source. */
public record DependencyGraph(CatalogSnapshot definitions) {
  /** An object, by its stored spelling. */
  public record ObjectId(ObjectKind kind, String name) {
    @Override
    public String toString() {
      return "the " + kind.noun() + " '" + name + "'";
    }
  }

  /**
   * All that decides the rows of a relation, short of the rows that it reads.
   *
   * @param tables the names of the stored tables
   * @param outside whether it also reads a file or a source
   */
  public record Inputs(Set<StoredDefinition> definitions, Set<String> tables, boolean outside) {}

  /** The objects that read one, directly or through others, the nearest first. */
  public List<ObjectId> dependentsOf(ObjectId used) {
    Map<ObjectId, List<ObjectId>> reads = new LinkedHashMap<>();
    for (ObjectKind kind :
        List.of(ObjectKind.WIDE_TABLE, ObjectKind.VIEW, ObjectKind.CUBE, ObjectKind.ROLLUP)) {
      definitions.names(kind).stream()
          .map(name -> new ObjectId(kind, name))
          .forEach(
              node ->
                  reads.put(
                      node, reads(node).stream().flatMap(name -> node(name).stream()).toList()));
    }
    List<ObjectId> found = new ArrayList<>(List.of(used));
    for (int next = 0; next < found.size(); next++) {
      ObjectId read = found.get(next);
      reads.forEach(
          (user, its) -> {
            if (its.contains(read) && !found.contains(user)) {
              found.add(user);
            }
          });
    }
    return found.subList(1, found.size());
  }

  /** Whether a view or a cube would read a relation of this full name, if there were one. */
  public boolean isRead(QualifiedName relation) {
    Name schema = relation.schema().orElseThrow();
    return Stream.of(ObjectKind.VIEW, ObjectKind.CUBE)
        .flatMap(kind -> definitions.names(kind).stream().map(name -> new ObjectId(kind, name)))
        .flatMap(node -> reads(node).stream())
        .anyMatch(
            read ->
                relation.name().is(read.name().text())
                    && schema.is(read.schema().map(Name::text).orElse(StatementCatalog.MAIN)));
  }

  public Inputs inputs(QualifiedName relation) {
    Set<StoredDefinition> found = new HashSet<>();
    Set<String> tables = new HashSet<>();
    boolean outside = false;
    definitions.find(CatalogSnapshot.SETTING, CatalogSnapshot.TIME_ZONE).ifPresent(found::add);
    Deque<QualifiedName> pending = new ArrayDeque<>(List.of(relation));
    while (!pending.isEmpty()) {
      QualifiedName name = definitions.resolve(pending.pop());
      outside |= !name.schema().orElseThrow().is(StatementCatalog.MAIN);
      definitions.find(CatalogSnapshot.OPTIONS, name.quoted()).ifPresent(found::add);
      node(name)
          .ifPresent(
              node -> {
                if (node.kind().isStored()) {
                  tables.add(node.name());
                } else if (found.add(
                    definitions.find(node.kind().noun(), node.name()).orElseThrow())) {
                  pending.addAll(reads(node));
                }
              });
    }
    return new Inputs(found, tables, outside);
  }

  private List<QualifiedName> reads(ObjectId node) {
    return definitions.blueprint(node.kind(), node.name()).orElseThrow().reads();
  }

  /** The relation of a name in {@code main}, and otherwise its source. */
  private Optional<ObjectId> node(QualifiedName written) {
    QualifiedName name = definitions.resolve(written);
    Name schema = name.schema().orElseThrow();
    return schema.is(StatementCatalog.MAIN)
        ? definitions.relation(name.name().text())
        : definitions
            .spelling(ObjectKind.SOURCE, schema.text())
            .map(source -> new ObjectId(ObjectKind.SOURCE, source));
  }
}
