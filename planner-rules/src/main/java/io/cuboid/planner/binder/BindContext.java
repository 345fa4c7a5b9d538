package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Hints;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * What a query inherits from the text around it, or from the place where its view is used.
 *
 * @param latest the last WITH query in reach; its own context has those before it
 * @param outer the query in one of whose expressions the text was written
 * @param consumer the query in one of whose expressions its rows are used. It differs from {@code
 *     outer} in a WITH query that a subquery mentions
 * @param view the innermost of the views being expanded
 */
record BindContext(
    @Nullable WithQuery latest,
    @Nullable OuterQuery outer,
    @Nullable OuterQuery consumer,
    Hints hints,
    @Nullable ViewUse view) {
  static final BindContext TOP = new BindContext(null, null, null, Hints.NONE, null);

  /** A WITH query, and the context in which it was written. It is equal only to itself. */
  static final class WithQuery {
    final SqlWithItem item;

    /** Whether the text at hand is its own, under WITH RECURSIVE. */
    final boolean recursing;

    private final BindContext context;

    WithQuery(SqlWithItem item, BindContext context, boolean recursing) {
      this.item = item;
      this.context = context;
      this.recursing = recursing;
    }

    String name() {
      return item.name.getSimple();
    }

    /** The context of its query, for a mention in {@code use}. */
    BindContext inside(BindContext use) {
      WithQuery latest =
          item.recursive.booleanValue() ? new WithQuery(item, context, true) : context.latest;
      return new BindContext(latest, context.outer, use.consumer, use.hints, context.view);
    }
  }

  /**
   * A view that is being expanded.
   *
   * @param position where the outermost view is named: places in a view's own text mean nothing to
   *     the user
   */
  record ViewUse(
      String name, TableResolver.Lookup lookup, SqlParserPos position, @Nullable ViewUse outer) {}

  /** The WITH queries in reach, nearest first. */
  Stream<WithQuery> withQueries() {
    return Stream.iterate(latest, Objects::nonNull, query -> query.context.latest);
  }

  SqlParserPos position(SqlNode node) {
    return view != null ? view.position : node.getParserPosition();
  }

  BindContext with(SqlWithItem item) {
    return new BindContext(new WithQuery(item, this, false), outer, consumer, hints, view);
  }

  /** This context under some hint comments. */
  BindContext hinted(@Nullable SqlNodeList comments, Set<String> warnings) {
    return comments == null
        ? this
        : new BindContext(
            latest, outer, consumer, HintComments.read(comments, hints, warnings), view);
  }

  BindContext within(OuterQuery query) {
    return new BindContext(latest, query, query, hints, view);
  }

  BindContext inView(String name, TableResolver.Lookup lookup, SqlParserPos position) {
    for (ViewUse open = view; open != null; open = open.outer) {
      if (open.name.equals(name)) {
        throw Positions.error(
            SqlState.INVALID_STATEMENT,
            position,
            "View '" + name + "' is defined in terms of itself");
      }
    }
    return new BindContext(null, null, null, hints, new ViewUse(name, lookup, position, view));
  }
}
