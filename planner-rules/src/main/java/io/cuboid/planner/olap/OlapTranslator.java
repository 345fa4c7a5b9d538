package io.cuboid.planner.olap;

import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.olap.JsonValue.Text;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Translates {@code olap} requests on one table or cube into SELECTs. Errors give a line and column
 * in the request.
 */
public final class OlapTranslator {
  private final Binder binder;
  private final Data data;
  private final SqlFragment table;
  private final OlapDimensions dimensions;
  private final OlapAggregates measures;
  private final boolean isCube;

  /** What a request needs of the data before its own query runs. */
  public interface Data {
    /** Runs a query that has few rows. */
    List<List<Expr.Literal>> rows(Query query);

    /** Expires the cached copies of the tables that a query reads. */
    void reload(Query query);
  }

  public OlapTranslator(Binder binder, Data data, String table) {
    QualifiedName name = QualifiedName.parse(table);
    this.binder = binder;
    this.data = data;
    this.table =
        SqlFragment.name(RequestLocation.UNKNOWN, name.identifier().names.toArray(String[]::new));
    dimensions = new OlapDimensions(binder.columns(name.selectAll()));
    isCube =
        binder
            .catalog()
            .model(name.schema().map(Name::text).orElse("main"), name.name().text())
            .isPresent();
    measures = new OlapAggregates(dimensions, binder.functions().aggregateNames());
  }

  public Query query(String request) {
    return checked(request, UnaryOperator.identity()).query();
  }

  /** A query whose one value is the SQL text of {@link #query}. */
  public Query sql(String request) {
    OlapSelect select = new OlapSelect(null);
    String sql = checked(request, UnaryOperator.identity()).sql();
    select.items.add(SqlFragment.text(RequestLocation.UNKNOWN, sql).as("sql"));
    return select.query();
  }

  /** The values of a dimension under a request's slices. */
  public Query values(String dimension, String request) {
    Text name = new Text(RequestLocation.UNKNOWN, dimension);
    return checked(request, parsed -> parsed.listing(name)).query();
  }

  /** Binds the SELECT once here, so that its errors are reported as the request's. */
  private OlapSelect checked(String request, UnaryOperator<OlapRequest> change) {
    try {
      OlapSelect select = select(change.apply(OlapRequest.parse(request)));
      binder.columns(select.query());
      return select;
    } catch (CuboidException e) {
      throw e.state().error("In the olap request: " + e.getMessage(), e);
    }
  }

  private OlapSelect select(OlapRequest request) {
    if (!request.hasResults()) {
      throw request.location().malformed("a request needs at least one group or aggregate");
    }
    List<GridColumn> groups = request.groups().stream().map(this::group).toList();
    List<GridColumn> values = request.aggregates().stream().map(measures::output).toList();
    List<SqlFragment> pivots = pivots(request, groups);
    List<GridColumn> across = request.across().stream().map(this::group).toList();
    ResultGrid grid = ResultGrid.of(facts(request), groups, across, values, request.totals());
    grid.requireDistinctNames();
    if (request.reload()) {
      data.reload(cells(request, grid, pivots).query());
    }
    if (pivots.isEmpty()) {
      return grid.sorted(request.order(), request.limit());
    }
    Pivot pivot = new Pivot(request, pivots);
    // In a cube, the measures decide which facts contribute groups, and so headings.
    boolean measured =
        isCube || request.aggregates().stream().anyMatch(each -> each.function().isEmpty());
    List<List<Expr.Literal>> headings =
        data.rows(pivot.headings(measured ? cells(request, grid, pivots) : facts(request)).query());
    return headings.isEmpty()
        ? grid.sorted(List.of(), request.limit())
        : pivot.spread(grid, headings).sorted(request.order(), request.limit());
  }

  private GridColumn group(OlapRequest.Group group) {
    Text name = group.dimension();
    return new GridColumn(
        group.alias().orElse(name), dimensions.get(name).fragment(name.location()));
  }

  private List<SqlFragment> pivots(OlapRequest request, List<GridColumn> groups) {
    List<SqlFragment> keys =
        new ArrayList<>(SqlFragment.distinct(groups.stream().map(GridColumn::value).toList()));
    int first = keys.size();
    for (Text name : request.pivots()) {
      keys.add(dimensions.get(name).fragment(name.location()));
      if (SqlFragment.distinct(keys).size() < keys.size()) {
        throw name.location()
            .error(SqlState.BAD_GROUPING, "'" + name.value() + "' is already a group or a pivot");
      }
    }
    return List.copyOf(keys.subList(first, keys.size()));
  }

  /** A SELECT from the table, filtered by the request's slices, with an empty select list. */
  private OlapSelect facts(OlapRequest request) {
    OlapSelect select = new OlapSelect(table);
    if (request.reload()) {
      // Reloading bypasses cached copies, and a rollup of an outside source is one.
      select.hints.add("no_rollup");
    }
    for (OlapRequest.Slice slice : request.slices()) {
      SliceConditions slices =
          new SliceConditions(dimensions.get(slice.dimension()), binder.options().clock());
      select.where.addAll(slices.conditions(slice));
    }
    return select;
  }

  /** The request without totals, and with its pivots as more groups. */
  private OlapSelect cells(OlapRequest request, ResultGrid grid, List<SqlFragment> pivots) {
    OlapSelect cells = facts(request);
    Stream.concat(grid.groups().stream(), grid.values().stream())
        .forEach(output -> cells.items.add(output.value().as("c" + cells.items.size())));
    grid.groups().forEach(group -> cells.groupBy.add(group.value()));
    cells.groupBy.addAll(pivots);
    return cells;
  }
}
