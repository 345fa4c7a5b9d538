package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.fact.DateTruncation;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.period.TimeAxis;
import io.cuboid.planner.statement.CubeMember;
import io.cuboid.planner.statement.FactDefinition;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Checks a cube's definition and binds it. */
public final class CubeBinder {
  private final Binder binder;
  private final List<Cube.Attribute> attributes = new ArrayList<>();
  private final Map<String, Integer> columnsByName = new HashMap<>();

  private CubeBinder(Binder binder) {
    this.binder = binder;
  }

  /**
   * Binds a cube. A fact that fails to bind is kept as a {@link Cube.BrokenFact}, unless all fail.
   *
   * @param explain turns such a fact's failure into the error that queries get
   */
  public static Cube bind(
      String name,
      ObjectDefinition.Cube definition,
      Binder binder,
      UnaryOperator<CuboidException> explain) {
    return Limits.onThisStack(() -> new CubeBinder(binder).cube(name, definition, explain));
  }

  /** A table as a cube of one fact, whose dimensions are its columns. */
  public static Cube ofTable(QualifiedName table, List<CubeMember> measures, Binder binder) {
    BoundFact bound =
        BoundFact.of(
            new FactDefinition(
                table.name(), Plan.Join.Kind.FULL, table.identifier(), null, List.of(), measures),
            binder);
    CubeBinder cube = new CubeBinder(binder);
    Map<Integer, Expr> columns = new TreeMap<>();
    for (Column column : bound.rows().center().columns()) {
      columns.put(columns.size(), new Expr.ColumnRef(columns.size(), column.type()));
      cube.add(column.name(), Cube.Role.DIMENSION, column.type(), "");
    }
    Fact fact = cube.fact(bound, columns);
    for (Map.Entry<Integer, Expr> measure : fact.measures().entrySet()) {
      Stream<AggregateCall> calls =
          measure.getValue().references().stream().mapToObj(fact.calls()::get);
      BitSet read = Plans.read(calls.flatMap(AggregateCall::expressions).toList());
      cube.attributes.get(measure.getKey()).dependencies().or(read);
    }
    return new Cube(
        new Cube.Metadata(
            table.name().text(), "", OptionalInt.empty(), List.of(), List.of(), List.of()),
        cube.attributes,
        List.of(fact));
  }

  private static void requireDistinctNames(ObjectDefinition.Cube definition) {
    requireDistinct(definition.periods().stream(), "periods");
    requireDistinct(definition.facts().stream().map(FactDefinition::name), "facts");
    requireDistinct(
        definition.hierarchies().stream().map(ObjectDefinition.Cube.Hierarchy::name),
        "hierarchies");
    Set<String> shared = new HashSet<>();
    List<CubeMember> columns = new ArrayList<>();
    for (FactDefinition fact : definition.facts()) {
      requireDistinct(fact.dimensions().stream().map(CubeMember::name), "dimensions");
      fact.dimensions().stream()
          .filter(each -> shared.add(each.name().key()))
          .forEach(columns::add);
    }
    definition.facts().forEach(fact -> columns.addAll(fact.measures()));
    columns.addAll(definition.metrics());
    requireDistinct(columns.stream().map(CubeMember::name), "columns");
  }

  private Cube cube(
      String name, ObjectDefinition.Cube definition, UnaryOperator<CuboidException> explain) {
    requireDistinctNames(definition);
    Map<FactDefinition, BoundFact> bound = new HashMap<>();
    Map<FactDefinition, CuboidException> failures = new HashMap<>();
    for (FactDefinition fact : definition.facts()) {
      try {
        bound.put(fact, BoundFact.of(fact, binder));
      } catch (CuboidException e) {
        Cancellation.current().check();
        failures.put(fact, e);
      }
    }
    if (bound.isEmpty()) {
      throw Objects.requireNonNull(failures.get(definition.facts().get(0)));
    }
    for (FactDefinition fact : definition.facts()) {
      BoundFact found = bound.get(fact);
      addDimensions(fact, at -> found == null ? Type.NULL : found.dimensions().get(at).type());
    }
    List<Fact> facts = new ArrayList<>();
    List<Cube.BrokenFact> broken = new ArrayList<>();
    for (FactDefinition fact : definition.facts()) {
      if (bound.containsKey(fact)) {
        facts.add(fact(bound.get(fact), dimensionsOf(bound.get(fact))));
      } else {
        broken.add(
            new Cube.BrokenFact(
                fact == definition.facts().get(0),
                addUntyped(fact, bound.keySet()),
                explain.apply(Objects.requireNonNull(failures.get(fact)))));
      }
    }
    OptionalInt time =
        definition.time().stream().mapToInt(written -> time(written, broken)).findFirst();
    List<Integer> periods =
        definition.periods().stream().map(period -> period(period, time)).toList();
    time.ifPresent(day -> periods.forEach(period -> shareComputed(period, day, facts)));
    List<Cube.Hierarchy> hierarchies =
        definition.hierarchies().stream().map(this::hierarchy).toList();
    Cube.Metadata metadata =
        new Cube.Metadata(name, definition.body(), time, periods, hierarchies, broken);
    List<Cube.Attribute> metrics =
        new MetricBinder(new Cube(metadata, attributes, facts), definition.metrics(), binder)
            .bind();
    return new Cube(metadata, Plans.concat(attributes, metrics), facts);
  }

  /** Adds a broken fact's measures, and returns those and the dimensions that no bound fact has. */
  private BitSet addUntyped(FactDefinition fact, Set<FactDefinition> bound) {
    BitSet columns = new BitSet();
    fact.dimensions().forEach(member -> columns.set(indexOf(member.name())));
    bound.forEach(
        other -> other.dimensions().forEach(member -> columns.clear(indexOf(member.name()))));
    for (CubeMember measure : fact.measures()) {
      columns.set(attributes.size());
      add(measure.name().text(), Cube.Role.MEASURE, Type.NULL, measure.comment());
    }
    return columns;
  }

  /**
   * Copies a period that one fact computes from its day to the facts that have the time dimension
   * but not the period.
   */
  private void shareComputed(int period, int time, List<Fact> facts) {
    Function<Fact, Expr> timeOf = fact -> fact.rewrite(attributes.get(time).formula());
    List<Fact> timed = facts.stream().filter(fact -> fact.dimensions().containsKey(time)).toList();
    Fact owner =
        timed.stream()
            .filter(fact -> fact.dimensions().containsKey(period))
            .findFirst()
            .orElse(null);
    if (owner == null) {
      return;
    }
    Optional<Expr> ofDay =
        new TimeAxis(owner, timeOf.apply(owner))
            .overDay(owner.rewrite(attributes.get(period).formula()));
    for (Fact fact : timed) {
      Expr day = timeOf.apply(fact).as(Type.DATE);
      ofDay.ifPresent(
          value -> fact.dimensions().putIfAbsent(period, value.substitute(only -> day)));
    }
  }

  private static void requireDistinct(Stream<Name> names, String what) {
    Set<String> seen = new HashSet<>();
    for (Name name : names.toList()) {
      if (!seen.add(name.key())) {
        throw name.error(
            SqlState.AMBIGUOUS_NAME,
            "The cube would have two %s named '%s'; rename one".formatted(what, name.text()));
      }
    }
  }

  private void addDimensions(FactDefinition fact, IntFunction<Type> types) {
    for (int index = 0; index < fact.dimensions().size(); index++) {
      CubeMember member = fact.dimensions().get(index);
      Type type = types.apply(index);
      int column = indexOf(member.name());
      if (column < 0) {
        add(member.name().text(), Cube.Role.DIMENSION, type, member.comment());
      } else {
        Cube.Attribute known = attributes.get(column);
        Expr shared =
            new Expr.ColumnRef(column, sharedType(member.name(), known.formula().type(), type));
        String comment = known.comment().isEmpty() ? member.comment() : known.comment();
        attributes.set(
            column,
            new Cube.Attribute(known.name(), known.role(), shared, comment, known.dependencies()));
      }
    }
  }

  /**
   * The type of a dimension that several facts share. Only exact numbers may differ in type: a date
   * would match a timestamp only at midnight, and an exact number a floating one only by luck.
   */
  private static Type sharedType(Name name, Type before, Type here) {
    boolean alike =
        before.equals(here)
            || (before.isExact() && here.isExact())
            || before.equals(Type.NULL)
            || here.equals(Type.NULL);
    if (!alike) {
      throw name.error(
          SqlState.TYPE_MISMATCH,
          "The dimension '%s' is %s here and %s in an earlier fact; CAST one of them"
              .formatted(name.text(), here, before));
    }
    return Coercion.commonType(before, here).orElseThrow();
  }

  private Map<Integer, Expr> dimensionsOf(BoundFact fact) {
    Map<Integer, Expr> dimensions = new TreeMap<>();
    for (Expr value : fact.dimensions()) {
      int column = indexOf(fact.syntax().dimensions().get(dimensions.size()).name());
      dimensions.put(column, value.as(attributes.get(column).formula().type()));
    }
    return dimensions;
  }

  private Fact fact(BoundFact bound, Map<Integer, Expr> dimensions) {
    int first = attributes.size();
    for (Expr value : bound.measures()) {
      CubeMember member = bound.syntax().measures().get(attributes.size() - first);
      add(member.name().text(), Cube.Role.MEASURE, value.type(), member.comment());
    }
    return bound.fact(dimensions, first);
  }

  private void add(String name, Cube.Role role, Type type, String comment) {
    columnsByName.putIfAbsent(Names.key(name), attributes.size());
    attributes.add(
        new Cube.Attribute(
            name, role, new Expr.ColumnRef(attributes.size(), type), comment, new BitSet()));
  }

  private int time(Name name, List<Cube.BrokenFact> broken) {
    int column = dimension(name);
    Expr time = attributes.get(column).formula();
    if (!DateTruncation.isDateOrTimestamp(time)
        && broken.stream().noneMatch(fact -> fact.columns().get(column))) {
      throw name.error(
          SqlState.TYPE_MISMATCH,
          "TIME needs a DATE or a TIMESTAMP, and '%s' is %s".formatted(name.text(), time.type()));
    }
    return column;
  }

  private int period(Name name, OptionalInt time) {
    int column = dimension(name);
    if (time.isEmpty() || time.getAsInt() == column) {
      throw name.error(
          SqlState.INVALID_STATEMENT,
          "PERIODS lists dimensions that follow the TIME dimension, which the cube must name apart");
    }
    return column;
  }

  private Cube.Hierarchy hierarchy(ObjectDefinition.Cube.Hierarchy written) {
    requireDistinct(written.levels().stream(), "levels of a hierarchy");
    return new Cube.Hierarchy(
        written.name().text(),
        written.levels().stream().map(level -> attributes.get(dimension(level)).name()).toList());
  }

  private int dimension(Name name) {
    if (indexOf(name) < 0 || attributes.get(indexOf(name)).role() != Cube.Role.DIMENSION) {
      List<String> names =
          attributes.stream()
              .filter(each -> each.role() == Cube.Role.DIMENSION)
              .map(Cube.Attribute::name)
              .toList();
      throw name.error(
          SqlState.UNKNOWN_COLUMN,
          "Unknown dimension '" + name.text() + "'" + Names.suggestion(name.text(), names));
    }
    return indexOf(name);
  }

  private int indexOf(Name name) {
    return columnsByName.getOrDefault(name.key(), -1);
  }
}
