package io.cuboid.planner.cube;

import io.cuboid.planner.catalog.Model;
import io.cuboid.planner.fact.Fact;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A cube, bound to its tables as one statement sees them. Its dimensions come first, then its
 * measures, then its metrics.
 *
 * @param facts those that could be bound
 * @param hidden the columns that its reader may not see
 * @param policy the condition on the rows that its reader may see
 */
public record Cube(
    Outline outline,
    List<Attribute> attributes,
    List<Fact> facts,
    BitSet hidden,
    Optional<Expr> policy)
    implements Model {
  /** All of a cube. */
  Cube(Outline outline, List<Attribute> attributes, List<Fact> facts) {
    this(outline, attributes, facts, new BitSet(), Optional.empty());
  }

  /**
   * What a cube is besides its columns and facts.
   *
   * @param body its definition, after its name
   * @param periods the dimensions that the day determines
   */
  record Outline(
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
   * @param columns those that no other fact has, whose types are unknown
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
   * @param formula of a metric, over measures and with other metrics written out; otherwise the
   *     column itself
   * @param builtOn the other columns whose values it could give away
   */
  public record Attribute(String name, Role role, Expr formula, String comment, BitSet builtOn) {}

  /** The names of dimensions, from the coarsest to the finest. */
  public record Hierarchy(String name, List<String> levels) {}

  public String name() {
    return outline.name();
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
    return outline.broken().isEmpty();
  }

  @Override
  public void requireAllFacts() {
    if (!hasAllFacts()) {
      throw outline.broken().get(0).cause();
    }
  }

  /** Fails if one of some columns belongs to a broken fact. */
  void requireFactsOf(BitSet columns) {
    for (BrokenFact fact : outline.broken()) {
      if (fact.columns().intersects(columns)) {
        throw fact.cause();
      }
    }
  }

  Fact firstFact() {
    if (outline.broken().stream().anyMatch(BrokenFact::first)) {
      requireAllFacts();
    }
    return facts.get(0);
  }

  public Cube limitedBy(BitSet hiddenColumns, Optional<Expr> rowPolicy) {
    return new Cube(outline, attributes, facts, hiddenColumns, rowPolicy);
  }

  public int width() {
    return attributes.size();
  }

  public String nameOf(int column) {
    return attributes.get(column).name();
  }

  /** A dimension or a measure as an expression, or a metric's formula. */
  Expr column(int column) {
    return attributes.get(column).formula();
  }

  OptionalInt time() {
    return outline.time();
  }

  public List<Integer> periods() {
    return outline.periods();
  }

  public List<Hierarchy> hierarchies() {
    return outline.hierarchies();
  }

  /** The dimensions of the hierarchy of a name, from the coarsest. */
  Optional<List<Integer>> levelsOf(String hierarchy) {
    List<String> names = attributes.stream().map(Attribute::name).toList();
    return hierarchies().stream()
        .filter(each -> Names.key(each.name()).equals(Names.key(hierarchy)))
        .findFirst()
        .map(found -> found.levels().stream().map(names::indexOf).toList());
  }

  public boolean isDimension(int column) {
    return column < width() && attributes.get(column).role() == Role.DIMENSION;
  }

  /** Whether a column is a measure or a metric. */
  public boolean isMeasured(int column) {
    return column < width() && !isDimension(column);
  }

  /** The periods that a fact with the time has only because the day determines them. */
  List<Integer> periodsLentTo(Fact fact) {
    return time().stream().anyMatch(fact.dimensions()::containsKey)
        ? periods().stream().filter(period -> !fact.dimensions().containsKey(period)).toList()
        : List.of();
  }

  /** Those of some dimensions by which a fact cannot be grouped. */
  BitSet lackedBy(Fact fact, BitSet dimensions) {
    BitSet lacked = (BitSet) dimensions.clone();
    fact.dimensions().keySet().forEach(lacked::clear);
    periodsLentTo(fact).forEach(lacked::clear);
    return lacked;
  }

  /** The facts of the measures and metrics in a formula. */
  List<Fact> factsReadBy(Expr formula) {
    return facts.stream()
        .filter(
            fact ->
                formula.references().stream()
                    .filter(this::isMeasured)
                    .anyMatch(column -> factsOf(column).contains(fact)))
        .toList();
  }

  /** The facts that have a dimension, the one that has a measure, or those that a metric reads. */
  public List<Fact> factsOf(int column) {
    BitSet read = column(column).references();
    return facts.stream()
        .filter(
            fact ->
                fact.dimensions().containsKey(column)
                    || periodsLentTo(fact).contains(column)
                    || read.stream().anyMatch(fact.measures()::containsKey))
        .toList();
  }
}
