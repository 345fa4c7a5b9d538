package io.cuboid.planner.statement;

import static java.util.stream.Collectors.joining;

import io.cuboid.planner.parser.Query;
import io.cuboid.spi.type.Column;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a {@code CREATE} says after the object's name. */
public sealed interface ObjectDefinition {
  ObjectKind kind();

  /** A definition that the catalog can store as the text of one {@code CREATE}. */
  sealed interface Storable extends ObjectDefinition {
    /** The text after the name. */
    String body();

    /**
     * The tables that it names. A {@code native} query on a source gives that schema with an empty
     * name.
     */
    default List<QualifiedName> reads() {
      return List.of();
    }

    /** This with its secrets hidden. */
    default Storable masked() {
      return this;
    }

    default String sql(String name) {
      return "CREATE " + kind() + " " + Quoting.name(name) + " " + body();
    }
  }

  private static String optionsClause(Map<String, String> options) {
    return options.isEmpty() ? "" : " OPTIONS (" + Quoting.options(options) + ")";
  }

  /** An empty table. */
  record Table(List<Column> columns, List<String> orderBy) implements Storable {
    @Override
    public ObjectKind kind() {
      return ObjectKind.TABLE;
    }

    @Override
    public String body() {
      String order = orderBy.stream().map(Quoting::name).collect(joining(", ", " ORDER BY (", ")"));
      return columns.stream().map(Table::declaration).collect(joining(", ", "(", ")"))
          + (orderBy.isEmpty() ? "" : order);
    }

    private static String declaration(Column column) {
      String constraint = column.nullable() ? "" : " NOT NULL";
      return Quoting.name(column.name()) + " " + column.type() + constraint;
    }
  }

  /** {@code CREATE TABLE ... AS}. */
  record TableAs(Query query, List<String> orderBy) implements ObjectDefinition {
    @Override
    public ObjectKind kind() {
      return ObjectKind.TABLE;
    }
  }

  /** A named query, with its text as typed. */
  record View(Query query, String text) implements Storable {
    @Override
    public ObjectKind kind() {
      return ObjectKind.VIEW;
    }

    @Override
    public List<QualifiedName> reads() {
      return TableNames.in(query);
    }

    @Override
    public String body() {
      List<String> names = query.columnNames();
      String list = names.stream().map(Quoting::name).collect(joining(", ", "(", ") "));
      return (names.isEmpty() ? "" : list) + "AS " + text;
    }
  }

  /** Linked tables whose join is kept current, with the query's text as typed. */
  record WideTable(
      String partition, Map<String, String> options, WideTableSelect query, String text)
      implements Storable {
    @Override
    public ObjectKind kind() {
      return ObjectKind.WIDE_TABLE;
    }

    @Override
    public List<QualifiedName> reads() {
      return query.tables().stream().map(WideTableSelect.Link::table).toList();
    }

    @Override
    public String body() {
      return "PARTITION BY " + Quoting.name(partition) + optionsClause(options) + " AS " + text;
    }

    @Override
    public WideTable masked() {
      return new WideTable(partition, SecretMask.mask(options), query, text);
    }
  }

  /** Facts that share dimensions, and metrics over their measures. */
  record Cube(
      List<FactDefinition> facts,
      Optional<Name> time,
      List<Name> periods,
      List<Hierarchy> hierarchies,
      List<CubeMember> metrics,
      String comment,
      String body)
      implements Storable {
    /** Dimensions from the coarsest to the finest. */
    public record Hierarchy(Name name, List<Name> levels) {}

    @Override
    public ObjectKind kind() {
      return ObjectKind.CUBE;
    }

    @Override
    public List<QualifiedName> reads() {
      return facts.stream().flatMap(fact -> TableNames.inFrom(fact.from()).stream()).toList();
    }
  }

  /**
   * A pre-aggregation of a cube or a table.
   *
   * @param grouping a query with the rollup's GROUP BY, which selects each set's {@code
   *     grouping__id} and name
   * @param measures empty for a rollup on a cube
   * @param every how often a server refreshes it
   */
  record Rollup(
      QualifiedName target,
      Query grouping,
      List<CubeMember> measures,
      Optional<Duration> maxAge,
      Optional<Duration> every,
      String body)
      implements Storable {
    /** This with one more clause, on a line of its own in case the text ends in a comment. */
    public Rollup with(String clause) {
      return (Rollup) ((Command.Create) Command.parse(sql("r") + "\n" + clause)).definition();
    }

    @Override
    public ObjectKind kind() {
      return ObjectKind.ROLLUP;
    }

    @Override
    public List<QualifiedName> reads() {
      return List.of(target);
    }
  }

  /** An outside source, with its options as typed, by lower-case name. */
  record Source(Name type, Map<String, String> options) implements Storable {
    @Override
    public ObjectKind kind() {
      return ObjectKind.SOURCE;
    }

    @Override
    public String body() {
      return "TYPE " + type.key() + optionsClause(options);
    }

    @Override
    public Source masked() {
      return new Source(type, SecretMask.mask(options));
    }

    @Override
    public String toString() {
      return masked().body();
    }
  }

  /**
   * The layout of a report on the page.
   *
   * @param replacing the version that it expects to replace, for optimistic locking
   */
  record Report(String json, Optional<String> replacing) implements Storable {
    /**
     * The pseudo-schema of reports in grants, since reports and tables do not share a namespace.
     */
    public static final String SCHEMA = "$$reports";

    @Override
    public ObjectKind kind() {
      return ObjectKind.REPORT;
    }

    @Override
    public String body() {
      return "AS " + Quoting.text(json);
    }
  }
}
