package io.cuboid.planner.explain;

import static java.util.stream.Collectors.joining;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A plan as indented lines: one for each operator, with its inputs below it. */
public final class PlanPrinter {
  private static final String INDENT = "  ";

  private final Function<Plan, String> heading;
  private final Function<Plan.Fetch, Stream<String>> details;
  private final Set<Plan> sharedQueries = new HashSet<>();
  private final List<String> lines = new ArrayList<>();

  private PlanPrinter(
      Function<Plan, String> heading, Function<Plan.Fetch, Stream<String>> details) {
    this.heading = heading;
    this.details = details;
  }

  public static List<String> lines(Plan plan) {
    return lines(plan, node -> "");
  }

  /** The lines, with each operator's {@code note}, unless empty, in brackets after it. */
  public static List<String> lines(Plan plan, Function<Plan, String> note) {
    return new PlanPrinter(
            node -> heading(node) + bracketed(note.apply(node)), PlanPrinter::details)
        .print(plan, "");
  }

  /** Only the operators and the tables, with no expression and so no value. */
  public static List<String> outline(Plan plan) {
    return new PlanPrinter(PlanPrinter::operator, fetch -> Stream.empty()).print(plan, "");
  }

  private List<String> print(Plan plan, String indent) {
    lines.add(indent + heading.apply(plan));
    if (plan instanceof Plan.Fetch fetch) {
      details.apply(fetch).forEach(detail -> lines.add(indent + INDENT + detail));
    } else if (plan instanceof Plan.Shared && !sharedQueries.add(plan)) {
      lines.add(indent + INDENT + "the same rows as above");
    } else {
      plan.inputs().forEach(input -> print(input, indent + INDENT));
    }
    return lines;
  }

  private static String bracketed(String note) {
    return note.isEmpty() ? "" : "  [" + note + "]";
  }

  private static String operator(Plan plan) {
    return plan instanceof Plan.Fetch fetch
        ? "Scan " + fetch.scan().table().qualifiedName()
        : plan.getClass().getSimpleName();
  }

  private static Stream<String> details(Plan.Fetch fetch) {
    List<String> pushed = new ArrayList<>();
    fetch
        .accepted()
        .walk()
        .filter(node -> !(node instanceof Plan.Scan || node instanceof Plan.Project))
        .forEach(node -> pushed.add(0, "pushed: " + heading(node)));
    return Stream.of(
            pushed.stream(),
            fetch.handle().describe().stream().flatMap(String::lines),
            fetch.declined().stream().map(reason -> "kept in Cuboid: " + reason))
        .flatMap(Function.identity());
  }

  private static String heading(Plan plan) {
    if (plan instanceof Plan.Shared shared) {
      return "Shared " + shared.name() + columnList(shared.columns());
    } else if (plan instanceof Plan.Unary unary) {
      return heading(unary, new ExprPrinter(unary.input().columns()));
    } else if (plan instanceof Plan.Fetch fetch) {
      return scan(fetch.scan(), fetch.columns());
    } else if (plan instanceof Plan.Scan scan) {
      return scan(scan, scan.columns());
    } else if (plan instanceof Plan.Join join) {
      return join(join);
    } else if (plan instanceof Plan.Rows values) {
      return "Values " + values.rows().size() + (values.rows().size() == 1 ? " row" : " rows");
    }
    return "Union all";
  }

  private static String heading(Plan.Unary plan, ExprPrinter text) {
    if (plan instanceof Plan.Filter filter) {
      return "Filter " + text.of(filter.condition());
    } else if (plan instanceof Plan.Project project) {
      return "Project " + named(project.expressions().stream().map(text::of), project.names());
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate, text);
    } else if (plan instanceof Plan.GroupingSets sets) {
      return aggregate(sets.finest(), text) + " in " + sets.sets().size() + " grouping sets";
    } else if (plan instanceof Plan.Window window) {
      return "Window "
          + named(window.calls().stream().map(text::of), window.names())
          + clause(" partition by ", text.list(window.partition()))
          + clause(" order by ", text.order(window.order()))
          + (window.limit() == null ? "" : ", top " + window.limit().most());
    } else if (plan instanceof Plan.Sort sort) {
      return "Sort " + text.order(sort.keys());
    }
    Plan.Limit limit = (Plan.Limit) plan;
    return "Limit "
        + (limit.count() == Plan.Limit.ALL ? "all" : limit.count())
        + (limit.offset() == 0 ? "" : " offset " + limit.offset());
  }

  private static String scan(Plan.Scan scan, List<Column> columns) {
    Hints hints = scan.hints();
    return "Scan "
        + scan.table().qualifiedName()
        + columnList(columns)
        + (hints.external() ? " external" : "")
        + (hints.parallel().isPresent() ? " parallel(" + hints.parallel().getAsInt() + ")" : "")
        + (hints.noPushdown() ? " no_pushdown" : "")
        + (hints.noRollup() ? " no_rollup" : "");
  }

  private static String columnList(List<Column> columns) {
    return columns.stream().map(Column::name).collect(joining(", ", " (", ")"));
  }

  private static String aggregate(Plan.Aggregate aggregate, ExprPrinter text) {
    List<String> names = aggregate.names();
    int keys = aggregate.keys().size();
    return "Aggregate"
        + clause(
            " ", named(aggregate.calls().stream().map(text::of), names.subList(keys, names.size())))
        + clause(" by ", named(aggregate.keys().stream().map(text::of), names));
  }

  private static String join(Plan.Join join) {
    List<Column> left = join.left().columns();
    List<Column> right = join.right().columns();
    List<String> conditions = new ArrayList<>();
    for (Plan.Join.Key key : join.keys()) {
      String equals = key.nullsMatch() ? " IS NOT DISTINCT FROM " : " = ";
      conditions.add(
          ExprPrinter.of(key.left(), left) + equals + ExprPrinter.of(key.right(), right));
    }
    if (!join.condition().equals(Expr.Literal.TRUE)) {
      List<Column> both = Stream.concat(left.stream(), right.stream()).toList();
      conditions.add("(" + ExprPrinter.of(join.condition(), both) + ")");
    }
    return (join.keys().isEmpty() ? "Loop join " : "Hash join ")
        + join.kind()
        + clause(" on ", String.join(" AND ", conditions));
  }

  private static String named(Stream<String> expressions, List<String> names) {
    List<String> texts = expressions.toList();
    return IntStream.range(0, texts.size())
        .mapToObj(
            at ->
                texts.get(at).equalsIgnoreCase(names.get(at))
                    ? names.get(at)
                    : texts.get(at) + " AS " + names.get(at))
        .collect(joining(", "));
  }

  private static String clause(String lead, String body) {
    return body.isEmpty() ? "" : lead + body;
  }
}
