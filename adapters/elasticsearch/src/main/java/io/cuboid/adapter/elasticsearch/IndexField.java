package io.cuboid.adapter.elasticsearch;

import io.cuboid.spi.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of an index, and what the server can do with it exactly.
 *
 * @param indexed the field that holds its doc values: itself, or a text field's keyword sub-field
 * @param path its place in the document, which differs from the name for a field alias
 * @param nullValues by index, the text that its mapping puts in the place of a null
 * @param problem why it cannot be read, as the rest of a sentence that starts with the field
 */
record IndexField(
    String name,
    Type type,
    Access access,
    String indexed,
    String path,
    Set<Trait> traits,
    Map<String, String> nullValues,
    @Nullable String problem) {

  /** Where a scan finds the value. */
  enum Access {
    /** What filters and aggregations see too, and so the first choice. */
    DOC_VALUES,
    /** The document's value, parsed by the server as the mapping says. */
    FIELDS,
    /** The document's text. */
    SOURCE,
    /** The document's whole value, arrays and all, as JSON text. */
    JSON
  }

  enum Trait {
    /** Queries match just the values that a scan reads. */
    FILTERABLE,
    /** Aggregations see just the values that a scan reads. */
    GROUPABLE,
    /** No value can be missing from the doc values, as those over {@code ignore_above} are. */
    COMPLETE,
    /** No value has nanoseconds, which aggregations would cut to milliseconds. */
    COARSE,
    /**
     * All its values are kept in {@code _source}: none is left out, or copied from another field.
     */
    KEPT
  }

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  IndexField without(Trait... lost) {
    Set<Trait> rest = new HashSet<>(traits);
    List.of(lost).forEach(rest::remove);
    return new IndexField(name, type, access, indexed, path, Set.copyOf(rest), nullValues, problem);
  }

  /** The field as it must be read once its doc values are found to lack some values. */
  IndexField fromSource() {
    Set<Trait> rest = is(Trait.KEPT) ? Set.of(Trait.COMPLETE, Trait.KEPT) : Set.of(Trait.COMPLETE);
    return new IndexField(name, type, Access.SOURCE, name, path, rest, nullValues, problem);
  }
}
