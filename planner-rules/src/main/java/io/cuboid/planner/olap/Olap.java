package io.cuboid.planner.olap;

import io.cuboid.planner.Planner;
import io.cuboid.planner.olap.Term.Text;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Builds the SELECTs that requests to one table stand for. Errors give their place in a request.
 */
public final class Olap {
  private final Planner planner;
  private final Data data;
  private final Phrase table;
  private final Dimensions dimensions;
  private final Measures measures;
  private final boolean isCube;

  /** What a request needs of the data before its own query runs. */
  public interface Data {
    /** Runs a plan of few rows. */
    List<List<Expr.Literal>> rows(Plan plan);

    /** Has the tables of a plan read afresh, whatever copies of them are cached. */
    void reload(Plan plan);
  }

  public Olap(Planner planner, Data data, String table) {
    QualifiedName name = QualifiedName.parse(table);
    this.planner = planner;
    this.data = data;
    this.table =
        Phrase.name(
            Place.NOWHERE,
            Stream.concat(name.schema().stream(), Stream.of(name.name()))
                .map(Name::text)
                .toArray(String[]::new));
    dimensions = new Dimensions(planner.prepare(name.selectAll()).columns());
    isCube =
        planner
            .catalog()
            .model(name.schema().map(Name::text).orElse("main"), name.name().text())
            .isPresent();
    measures = new Measures(dimensions, planner.functions().aggregateNames());
  }

  public Query query(String request) {
    return checked(request, UnaryOperator.identity()).query();
  }

  /** A query of one value: the text of {@link #query}. */
  public Query sql(String request) {
    Select select = new Select(null);
    String sql = checked(request, UnaryOperator.identity()).sql();
    select.items.add(Phrase.text(Place.NOWHERE, sql).as("sql"));
    return select.query();
  }

  /** The values of a dimension under a request's slices. */
  public Query values(String dimension, String request) {
    Text name = new Text(Place.NOWHERE, dimension);
    return checked(request, parsed -> parsed.listing(name)).query();
  }

  private Select checked(String request, UnaryOperator<Request> change) {
    try {
      Select select = select(change.apply(Request.parse(request)));
      planner.prepare(select.query());
      return select;
    } catch (CuboidException e) {
      throw e.state().error("In the olap request: " + e.getMessage(), e);
    }
  }

  private Select select(Request request) {
    if (!request.hasResults()) {
      throw request.place().malformed("a request needs at least one group or aggregate");
    }
    List<Output> groups = request.groups().stream().map(this::group).toList();
    List<Output> values = request.aggregates().stream().map(measures::output).toList();
    List<Phrase> pivots = pivots(request, groups);
    List<Output> across = request.across().stream().map(this::group).toList();
    Grid grid = Grid.of(facts(request), groups, across, values, request.totals());
    grid.requireDistinctNames();
    if (request.reload()) {
      data.reload(plan(cells(request, grid, pivots)));
    }
    if (pivots.isEmpty()) {
      return grid.sorted(request.order(), request.limit());
    }
    Pivot pivot = new Pivot(request, pivots);
    // Which of a cube's facts bring groups depends on the measures.
    boolean measured =
        isCube || request.aggregates().stream().anyMatch(each -> each.function().isEmpty());
    List<List<Expr.Literal>> headings =
        data.rows(plan(pivot.headings(measured ? cells(request, grid, pivots) : facts(request))));
    return headings.isEmpty()
        ? grid.sorted(List.of(), request.limit())
        : pivot.spread(grid, headings).sorted(request.order(), request.limit());
  }

  private Output group(Request.Group group) {
    Text name = group.dimension();
    return new Output(group.alias().orElse(name), dimensions.get(name).phrase(name.place()));
  }

  private List<Phrase> pivots(Request request, List<Output> groups) {
    List<Phrase> keys =
        new ArrayList<>(Phrase.distinct(groups.stream().map(Output::value).toList()));
    int first = keys.size();
    for (Text name : request.pivots()) {
      keys.add(dimensions.get(name).phrase(name.place()));
      if (Phrase.distinct(keys).size() < keys.size()) {
        throw name.place()
            .error(SqlState.BAD_GROUPING, "'" + name.value() + "' is already a group or a pivot");
      }
    }
    return List.copyOf(keys.subList(first, keys.size()));
  }

  /** The table under the request's slices, with nothing selected yet. */
  private Select facts(Request request) {
    Select select = new Select(table);
    if (request.reload()) {
      // A rollup over an outside source is a copy too.
      select.hints.add("no_rollup");
    }
    for (Request.Slice slice : request.slices()) {
      Slices slices = new Slices(dimensions.get(slice.dimension()), planner.options().clock());
      select.where.addAll(slices.conditions(slice));
    }
    return select;
  }

  /** The request without totals, and with its pivots as more groups. */
  private Select cells(Request request, Grid grid, List<Phrase> pivots) {
    Select cells = facts(request);
    Stream.concat(grid.groups().stream(), grid.values().stream())
        .forEach(output -> cells.items.add(output.value().as("c" + cells.items.size())));
    grid.groups().forEach(group -> cells.groupBy.add(group.value()));
    cells.groupBy.addAll(pivots);
    return cells;
  }

  private Plan plan(Select select) {
    return planner.prepare(select.query()).plan(List.of());
  }
}
