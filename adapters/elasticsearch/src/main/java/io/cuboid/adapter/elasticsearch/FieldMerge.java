package io.cuboid.adapter.elasticsearch;

import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One column for a field that two indices map, perhaps in different ways. */
final class FieldMerge {
  private FieldMerge() {}

  static IndexField of(IndexField a, IndexField b) {
    if (a.equals(b) || a.problem() != null) {
      return a;
    }
    Optional<Type> type = commonType(a.type(), b.type());
    boolean json = a.access() == IndexField.Access.JSON;
    if (type.isEmpty()
        || !a.path().equals(b.path())
        || json != (b.access() == IndexField.Access.JSON)) {
      String problem =
          "is mapped as %s in one index and as %s in another".formatted(describe(a), describe(b));
      return new IndexField(
          a.name(),
          Type.VARCHAR,
          IndexField.Access.JSON,
          a.name(),
          a.name(),
          Set.of(IndexField.Trait.COMPLETE),
          Map.of(),
          problem);
    }
    Set<IndexField.Trait> traits = new HashSet<>(a.traits());
    traits.retainAll(b.traits());
    IndexField.Access access = a.access();
    if (access != b.access() || !a.indexed().equals(b.indexed())) {
      access =
          type.get().equals(Type.VARCHAR) ? IndexField.Access.SOURCE : IndexField.Access.FIELDS;
      traits.retainAll(Set.of(IndexField.Trait.KEPT));
      traits.add(IndexField.Trait.COMPLETE);
    } else if (a.is(IndexField.Trait.COARSE) != b.is(IndexField.Trait.COARSE)) {
      traits.remove(IndexField.Trait.FILTERABLE);
    } else if (!a.type().equals(b.type())) {
      // Each index would read a constant as its own type.
      traits.remove(IndexField.Trait.FILTERABLE);
      if (!type.get().isInteger()) {
        traits.remove(IndexField.Trait.GROUPABLE);
      }
    }
    String indexed = access == IndexField.Access.DOC_VALUES ? a.indexed() : a.path();
    Map<String, String> nullValues = new HashMap<>(a.nullValues());
    nullValues.putAll(b.nullValues());
    return new IndexField(
        a.name(), type.get(), access, indexed, a.path(), Set.copyOf(traits), nullValues, null);
  }

  private static Optional<Type> commonType(Type a, Type b) {
    return Coercion.commonType(a, b)
        .map(common -> common.isFloating() && !a.equals(b) ? Type.DOUBLE : common);
  }

  private static String describe(IndexField field) {
    String type = field.access() == IndexField.Access.JSON ? "JSON" : field.type().toString();
    return field.path().equals(field.name()) ? type : "an alias of '" + field.path() + "'";
  }
}
