package io.cuboid.columnar;

import org.jspecify.annotations.Nullable;

/**
 * A catalog entry, kept as the SQL that creates it. Its kind and its name, in any case, identify
 * it.
 *
 * @param secretsFailure why the store could not read the secrets, which {@code sql} then has masked
 */
public record StoredDefinition(
    String kind, String name, String sql, @Nullable String secretsFailure) {
  /**
   * The kind and name of the definition that holds users and grants, which is all that {@link
   * Store#beginAccessChange} may change.
   */
  public static final String ACCESS = "access";

  public StoredDefinition(String kind, String name, String sql) {
    this(kind, name, sql, null);
  }

  boolean is(String otherKind, String otherName) {
    return kind.equals(otherKind) && name.equalsIgnoreCase(otherName);
  }
}
