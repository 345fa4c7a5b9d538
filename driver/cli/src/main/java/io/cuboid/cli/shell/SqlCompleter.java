package io.cuboid.cli.shell;

import io.cuboid.spi.type.Names;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.CompletionMatcherImpl;

/**
 * Completes keywords, schemas, tables, and the columns of the tables that the input names. A source
 * is asked only when the input names it.
 */
record SqlCompleter(Connection connection) implements Completer {
  private static final Set<String> LOCAL_SCHEMAS = Set.of("main", "files");
  private static final Pattern NAME = Pattern.compile("\"([^\"]+)\"|([\\p{L}\\d_]+)");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");
  private static final List<String> KEYWORDS =
      List.of(
          """
          ADD ALL ALTER ANALYZE AND AS ASC BACKUP BETWEEN BIGINT BOOLEAN BY CALL CASE CAST CHECK \
          COLUMN COLUMNS COPY CREATE CROSS CUBE DATABASE DATE DECIMAL DELETE DESC DESCRIBE \
          DISTINCT DOUBLE DROP ELSE END EXCEPT EXISTS EXPLAIN FALSE FILTER FROM FULL GROUP \
          GROUPING HAVING IF ILIKE IN INNER INSERT INTEGER INTERSECT INTERVAL INTO IS JOIN LEFT \
          LIKE LIMIT NOT NULL NULLS OFFSET ON OPTIMIZE OPTIONS OR ORDER OUTER OVER PARTITION \
          PARTITIONS QUALIFY REFRESH RENAME REPLACE RIGHT ROLLUP SCHEMAS SELECT SET SETS SHOW \
          SOURCE TABLE TABLES THEN TIMESTAMP TO TRUE TYPE UNION UPDATE USING VALUES VARCHAR \
          VARIABLE VERIFY VIEW WHEN WHERE WITH\
          """
              .split(" ", -1));

  private record Table(String schema, String name, boolean stored) {}

  /** JLine's own matching would drop a name that is offered in quotes but was begun without. */
  static final class AsOffered extends CompletionMatcherImpl {
    @Override
    protected void defaultMatchers(
        Map<LineReader.Option, Boolean> options,
        boolean prefix,
        CompletingParsedLine line,
        boolean ignoreCase,
        int errors,
        String originalGroup) {
      super.defaultMatchers(options, prefix, line, ignoreCase, errors, originalGroup);
      matchers = List.of(offers -> offers);
    }
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String word = line.word();
    String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
    String begun = Names.key(word.substring(qualifier.length()).replace("\"", ""));
    List<String> offers = new ArrayList<>();
    if (qualifier.isEmpty()) {
      boolean lower = word.equals(word.toLowerCase(Locale.ROOT));
      KEYWORDS.forEach(each -> offers.add(lower ? each.toLowerCase(Locale.ROOT) : each));
    }
    try {
      offerNames(qualifier, namesIn(line.line()), offers);
    } catch (SQLException unavailable) {
      // What was found is offered, and running the statement will report the cause.
    }
    for (String offer : offers) {
      if (Names.key(offer.replace("\"", "")).startsWith(begun)) {
        boolean whole = !offer.endsWith(".");
        candidates.add(new Candidate(qualifier + offer, offer, null, null, null, null, whole));
      }
    }
  }

  private void offerNames(String qualifier, Set<String> named, List<String> offers)
      throws SQLException {
    DatabaseMetaData catalog = connection.getMetaData();
    List<String> schemas = texts(catalog.getSchemas(), "TABLE_SCHEM");
    Set<String> qualifiers = namesIn(qualifier);
    for (String schema : schemas) {
      if (qualifier.isEmpty()) {
        offers.add(spell(schema) + ".");
      } else if (qualifiers.equals(Set.of(Names.key(schema)))) {
        tables(catalog, schema).forEach(table -> offers.add(spell(table.name)));
        return;
      }
    }
    List<Table> inReach = new ArrayList<>();
    for (String schema : schemas) {
      boolean local = LOCAL_SCHEMAS.contains(schema);
      if (local || named.contains(Names.key(schema))) {
        List<Table> tables = tables(catalog, schema);
        inReach.addAll(tables);
        if (local && qualifier.isEmpty()) {
          tables.forEach(table -> offers.add(spell(table.name)));
        }
      }
    }
    for (Table table : meant(inReach, List.of(qualifiers, named))) {
      ResultSet columns =
          catalog.getColumns(null, exactly(table.schema), exactly(table.name), null);
      texts(columns, "COLUMN_NAME").forEach(column -> offers.add(spell(column)));
    }
  }

  /** The tables in the first set of names that has any, or else those whose columns are at hand. */
  private static List<Table> meant(List<Table> tables, List<Set<String>> nameSets) {
    for (Set<String> names : nameSets) {
      List<Table> found =
          tables.stream().filter(table -> names.contains(Names.key(table.name))).toList();
      if (!found.isEmpty()) {
        return found;
      }
    }
    return tables.stream().filter(table -> table.stored).toList();
  }

  private static List<Table> tables(DatabaseMetaData catalog, String schema) throws SQLException {
    List<Table> tables = new ArrayList<>();
    try (ResultSet rows = catalog.getTables(null, exactly(schema), null, null)) {
      while (rows.next()) {
        boolean stored = schema.equals("main") && "TABLE".equals(rows.getString("TABLE_TYPE"));
        tables.add(new Table(schema, rows.getString("TABLE_NAME"), stored));
      }
    }
    return tables;
  }

  private static List<String> texts(ResultSet rows, String label) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        texts.add(rows.getString(label));
      }
    }
    return texts;
  }

  private static Set<String> namesIn(String text) {
    return NAME.matcher(text)
        .results()
        .map(name -> Names.key(name.group(name.group(1) == null ? 2 : 1)))
        .collect(Collectors.toSet());
  }

  private static String exactly(String name) {
    return name.replaceAll("[\\\\%_]", "\\\\$0");
  }

  private static String spell(String name) {
    boolean plain =
        PLAIN_NAME.matcher(name).matches() && !KEYWORDS.contains(name.toUpperCase(Locale.ROOT));
    return plain ? name : '"' + name.replace("\"", "\"\"") + '"';
  }
}
