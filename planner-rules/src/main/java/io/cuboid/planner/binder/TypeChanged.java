package io.cuboid.planner.binder;

/** Says that an argument gives a column another type than the plan above it was bound with. */
final class TypeChanged extends RuntimeException {
  private static final long serialVersionUID = 1;

  private TypeChanged() {
    super(null, null, false, false);
  }

  static void unlessEqual(Object types, Object bound) {
    if (!types.equals(bound)) {
      throw new TypeChanged();
    }
  }
}
