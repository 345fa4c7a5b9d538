package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.catalog.CubeTable;
import io.cuboid.planner.fact.Fact;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A cube, bound to its tables for one statement. Its columns are its dimensions, then its measures,
 * then its metrics.
 *
 * @param facts the facts that could be bound
 * @param hidden the columns that the user may not see
 * @param policy the user's row policy, over the dimensions
 */
public record Cube(
    Metadata metadata,
    List<Attribute> attributes,
    List<Fact> facts,
    BitSet hidden,
    Optional<Expr> policy)
    implements CubeTable {
  /** A cube with no column or row hidden. */
  Cube(Metadata metadata, List<Attribute> attributes, List<Fact> facts) {
    this(metadata, attributes, facts, new BitSet(), Optional.empty());
  }

  /**
   * What a cube is besides its columns and facts.
   *
   * @param body the text of its definition, after its name
   * @param periods the dimensions listed in PERIODS, such as a fiscal year, which the day
   *     determines
   */
  record Metadata(
      String name,
      String body,
      OptionalInt time,
      List<Integer> periods,
      List<Hierarchy> hierarchies,
      List<BrokenFact> broken) {}

  /**
   * A fact that could not be bound, as when its source is down. It fails only the queries that use
   * it.
   *
   * @param columns the columns that no bound fact has, whose types are therefore unknown
   */
  record BrokenFact(boolean first, BitSet columns, CuboidException cause) {}

  /** What a column is. */
  public enum Role {
    DIMENSION,
    MEASURE,
    METRIC
  }

  /**
   * A column of the cube.
   *
   * @param formula for a metric, its expression over measures, with other metrics inlined;
   *     otherwise a reference to the column itself
   * @param dependencies the columns that it is computed from, and so could reveal
   */
  public record Attribute(
      String name, Role role, Expr formula, String comment, BitSet dependencies) {}

  /** The names of dimensions, from the coarsest to the finest. */
  public record Hierarchy(String name, List<String> levels) {}

  public String name() {
    return metadata.name();
  }

  @Override
  public String qualifiedName() {
    return "main." + name();
  }

  @Override
  public List<Column> columns() {
    return attributes.stream().map(each -> new Column(each.name(), each.formula().type())).toList();
  }

  public boolean hasAllFacts() {
    return metadata.broken().isEmpty();
  }

  @Override
  public void requireAllFacts() {
    if (!hasAllFacts()) {
      throw metadata.broken().get(0).cause();
    }
  }

  /** Fails if one of some columns belongs to a broken fact. */
  void requireFactsOf(BitSet columns) {
    for (BrokenFact fact : metadata.broken()) {
      if (fact.columns().intersects(columns)) {
        throw fact.cause();
      }
    }
  }

  Fact firstFact() {
    if (metadata.broken().stream().anyMatch(BrokenFact::first)) {
      requireAllFacts();
    }
    return facts.get(0);
  }

  public Cube limitedBy(BitSet hiddenColumns, Optional<Expr> rowPolicy) {
    return new Cube(metadata, attributes, facts, hiddenColumns, rowPolicy);
  }

  public int width() {
    return attributes.size();
  }

  public String nameOf(int column) {
    return attributes.get(column).name();
  }

  /** A dimension or a measure as an expression, or a metric's formula. */
  public Expr column(int column) {
    return attributes.get(column).formula();
  }

  OptionalInt time() {
    return metadata.time();
  }

  public List<Integer> periods() {
    return metadata.periods();
  }

  public List<Hierarchy> hierarchies() {
    return metadata.hierarchies();
  }

  boolean hasTime(Fact fact) {
    return time().isPresent() && fact.dimensions().containsKey(time().getAsInt());
  }

  /** The time dimension over the star join of a fact that has it. */
  Expr timeOf(Fact fact) {
    return fact.rewrite(column(time().orElseThrow()));
  }

  String timeName() {
    return nameOf(time().orElseThrow());
  }

  /** The columns of a hierarchy's levels, from the coarsest. */
  Optional<List<Integer>> levelsOf(String hierarchy) {
    List<String> names = attributes.stream().map(Attribute::name).toList();
    return hierarchies().stream()
        .filter(each -> Names.key(each.name()).equals(Names.key(hierarchy)))
        .findFirst()
        .map(found -> found.levels().stream().map(names::indexOf).toList());
  }

  @Override
  public List<Table> baseTables() {
    return facts.stream().flatMap(fact -> fact.tables().stream()).toList();
  }

  @Override
  public List<Plan> definitions(int dimension) {
    List<Plan> definitions = new ArrayList<>();
    for (Fact fact : facts) {
      Expr value = fact.dimensions().get(dimension);
      if (value != null) {
        Plan rows = fact.center();
        for (var link : fact.star().links()) {
          rows = Plans.join(Plan.Join.Kind.INNER, rows, link.table(), List.of());
        }
        definitions.add(Plans.project(rows, List.of(value)));
      }
    }
    return definitions;
  }

  @Override
  public boolean isDimension(int column) {
    return column < width() && attributes.get(column).role() == Role.DIMENSION;
  }

  public boolean isMeasureOrMetric(int column) {
    return column < width() && !isDimension(column);
  }

  public OptionalInt firstMeasureIn(BitSet columns) {
    return columns.stream().filter(this::isMeasureOrMetric).findFirst();
  }

  /**
   * The periods that a fact does not define, but inherits from other facts because it has the time
   * dimension.
   */
  List<Integer> inheritedPeriods(Fact fact) {
    return hasTime(fact)
        ? periods().stream().filter(period -> !fact.dimensions().containsKey(period)).toList()
        : List.of();
  }

  /** Those of {@code dimensions} that a fact neither defines nor inherits. */
  BitSet missingFrom(Fact fact, BitSet dimensions) {
    BitSet missing = (BitSet) dimensions.clone();
    fact.dimensions().keySet().forEach(missing::clear);
    inheritedPeriods(fact).forEach(missing::clear);
    return missing;
  }

  /** The facts of the measures and metrics in a formula. */
  List<Fact> factsReadBy(Expr formula) {
    List<Fact> read =
        formula.references().stream()
            .filter(this::isMeasureOrMetric)
            .boxed()
            .flatMap(column -> factsOf(column).stream())
            .toList();
    return facts.stream().filter(read::contains).toList();
  }

  /** The facts that have a dimension, the one that has a measure, or those that a metric reads. */
  public List<Fact> factsOf(int column) {
    BitSet read = column(column).references();
    return facts.stream()
        .filter(
            fact ->
                fact.dimensions().containsKey(column)
                    || inheritedPeriods(fact).contains(column)
                    || read.stream().anyMatch(fact.measures()::containsKey))
        .toList();
  }
}
