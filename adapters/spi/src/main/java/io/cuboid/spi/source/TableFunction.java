package io.cuboid.spi.source;

import java.util.List;
import java.util.Map;

/** A function of constant arguments that stands for a table. */
public interface TableFunction {
  /** In lower case. */
  String name();

  /** In lower case, in the order that arguments without a name fill them. */
  List<String> parameters();

  /** The table for the arguments given, as text by parameter name. */
  SourceTable call(Map<String, String> arguments);
}
