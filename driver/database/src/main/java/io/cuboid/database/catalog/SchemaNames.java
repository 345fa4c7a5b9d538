package io.cuboid.database.catalog;

import java.util.List;

/** The schemas that every database has. Each source adds one more. */
public final class SchemaNames {
  public static final String MAIN = "main";
  public static final String FILES = "files";
  public static final String SYSTEM = "system";
  public static final String INFORMATION_SCHEMA = "information_schema";
  public static final List<String> BUILT_IN = List.of(MAIN, FILES, SYSTEM, INFORMATION_SCHEMA);

  /** Where the query within an UPDATE or DELETE finds its table. No listing shows it. */
  public static final String CHANGING = "$changing";

  private SchemaNames() {}

  /** Whether a schema's tables describe the database. They filter their own rows by user. */
  public static boolean isSystem(String schema) {
    return schema.equalsIgnoreCase(SYSTEM) || schema.equalsIgnoreCase(INFORMATION_SCHEMA);
  }
}
