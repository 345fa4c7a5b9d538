package io.cuboid.engine.scalar;

import io.cuboid.spi.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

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

  /** Enters each function under its names, none of which may be there already or be taken. */
  void addTo(Map<String, ScalarDefinition> byName, Predicate<String> taken) {
    for (ScalarDefinition definition : definitions) {
      for (String name : definition.names()) {
        if (taken.test(name) || byName.put(name, definition) != null) {
          throw SqlState.ALREADY_EXISTS.error("Two functions are named '" + name + "'");
        }
      }
    }
  }

  String title() {
    return title;
  }

  List<ScalarDefinition> definitions() {
    return definitions;
  }
}
