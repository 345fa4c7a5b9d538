package io.cuboid.database.catalog;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.type.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which objects read which, by the names in their definitions. It reaches no source, and builds
 * each index at its first use.
 */
public final class DependencyGraph {
  private static final List<ObjectKind> READERS =
      List.of(ObjectKind.WIDE_TABLE, ObjectKind.VIEW, ObjectKind.CUBE, ObjectKind.ROLLUP);

  private final CatalogSnapshot definitions;

  /** The objects that read each {@code [schema, name]} and each {@code [schema]}, in lower case. */
  private @Nullable Map<List<String>, Set<ObjectId>> readers;

  private @Nullable Map<String, List<String>> rollupsByTarget;

  /**
   * All that decides the rows of a relation, apart from the rows that it reads.
   *
   * @param tables the names of the stored tables
   * @param outside whether it also reads a file or a source
   */
  public record Inputs(Set<StoredDefinition> definitions, Set<String> tables, boolean outside) {}

  DependencyGraph(CatalogSnapshot definitions) {
    this.definitions = definitions;
  }

  /** The objects that read one, directly or through others, the nearest first. */
  public List<ObjectId> dependentsOf(ObjectId used) {
    Set<ObjectId> seen = new HashSet<>(Set.of(used));
    List<ObjectId> found = new ArrayList<>(List.of(used));
    for (int next = 0; next < found.size(); next++) {
      ObjectKind kind = found.get(next).kind();
      String name = Names.key(found.get(next).name());
      if (kind.isRelation() || kind == ObjectKind.SOURCE) {
        readers(kind.isRelation() ? List.of(SchemaNames.MAIN, name) : List.of(name))
            .filter(seen::add)
            .forEach(found::add);
      }
    }
    return found.subList(1, found.size());
  }

  /** The objects that name a relation, which need not exist. A bare name counts as in main. */
  public Stream<ObjectId> readersOf(QualifiedName relation) {
    return readers(key(relation));
  }

  /** The rollups on a cube or a table, which is given as {@code schema.name}. */
  public synchronized List<String> rollupsOn(String target) {
    if (rollupsByTarget == null) {
      rollupsByTarget =
          definitions.names(ObjectKind.ROLLUP).stream()
              .collect(
                  Collectors.groupingBy(
                      name ->
                          Names.key(
                              definitions.resolve(definitions.rollup(name).target()).toString())));
    }
    return rollupsByTarget.getOrDefault(Names.key(target), List.of());
  }

  public Inputs inputs(QualifiedName relation) {
    Set<StoredDefinition> found = new HashSet<>();
    Set<String> tables = new HashSet<>();
    boolean outside = false;
    definitions.find(CatalogSnapshot.SETTING, CatalogSnapshot.TIME_ZONE).ifPresent(found::add);
    Deque<QualifiedName> pending = new ArrayDeque<>(List.of(relation));
    while (!pending.isEmpty()) {
      QualifiedName name = definitions.resolve(pending.pop());
      Name schema = name.schema().orElseThrow();
      if (!schema.is(SchemaNames.MAIN)) {
        outside = true;
        definitions.find(CatalogSnapshot.OPTIONS, name.quoted()).ifPresent(found::add);
        definitions.find(ObjectKind.SOURCE.noun(), schema.text()).ifPresent(found::add);
        continue;
      }
      for (ObjectId object : definitions.relation(name.name().text()).stream().toList()) {
        if (object.kind().isStored()) {
          tables.add(object.name());
        } else if (found.add(definitions.find(object.kind().noun(), object.name()).orElseThrow())) {
          pending.addAll(reads(object));
        }
      }
    }
    return new Inputs(found, tables, outside);
  }

  private synchronized Stream<ObjectId> readers(List<String> key) {
    if (readers == null) {
      Map<List<String>, Set<ObjectId>> index = new HashMap<>();
      for (ObjectKind kind : READERS) {
        for (String name : definitions.names(kind)) {
          ObjectId reader = new ObjectId(kind, name);
          reads(reader).stream()
              .map(DependencyGraph::key)
              .flatMap(read -> Stream.of(read, read.subList(0, 1)))
              .forEach(
                  read -> index.computeIfAbsent(read, unused -> new LinkedHashSet<>()).add(reader));
        }
      }
      readers = index;
    }
    return readers.getOrDefault(key, Set.of()).stream();
  }

  private List<QualifiedName> reads(ObjectId object) {
    return definitions.definition(object.kind(), object.name()).orElseThrow().reads();
  }

  private static List<String> key(QualifiedName name) {
    return List.of(name.schema().map(Name::key).orElse(SchemaNames.MAIN), name.name().key());
  }
}
