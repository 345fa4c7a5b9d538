package io.cuboid.engine.scalar;

import java.util.ArrayList;
import java.util.List;

/** Related functions, which share a file and a section of the manual. */
final class FunctionFamily {
  private final String title;
  private final List<ScalarDefinition> definitions = new ArrayList<>();

  FunctionFamily(String title) {
    this.title = title;
  }

  /** Starts a function. Its name comes first in {@code names}, then its aliases, after spaces. */
  ScalarDefinition define(String names, String description) {
    ScalarDefinition definition = new ScalarDefinition(List.of(names.split(" ", -1)), description);
    definitions.add(definition);
    return definition;
  }

  String title() {
    return title;
  }

  List<ScalarDefinition> definitions() {
    return definitions;
  }
}
