package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.remote.RemoteComparisons;
import io.cuboid.spi.remote.UnsupportedPushdown;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The allow-list of conditions. Negation is pushed down to the leaves, and each leaf matches only
 * documents that have its field, which keeps SQL's rules for NULL.
 */
final class QueryWriter {
  // Under the server's default limits on one query.
  private static final int MAX_TERMS = 65_536;
  private static final int MAX_CLAUSES = 1000;
  private static final int MAX_DEPTH = 14;

  private static final Pattern PREFIX = Pattern.compile("[^%_\\\\]+%");

  private final List<IndexField> fields;
  private final ZoneId zone;
  private final boolean lenient;

  private QueryWriter(List<IndexField> fields, ZoneId zone, boolean lenient) {
    this.fields = fields;
    this.zone = zone;
    this.lenient = lenient;
  }

  /** The documents that pass, given that no field in the conditions holds an array. */
  static ObjectNode exact(List<Expr> conditions, List<IndexField> fields, ZoneId zone) {
    return new QueryWriter(fields, zone, false).write(conditions);
  }

  /** The documents that pass, and any that might if one element of an array stood for the array. */
  static ObjectNode lenient(List<Expr> conditions, List<IndexField> fields, ZoneId zone) {
    return new QueryWriter(fields, zone, true).write(conditions);
  }

  private ObjectNode write(List<Expr> conditions) {
    ObjectNode query =
        SearchJson.allOf(conditions.stream().map(condition -> where(condition, true, 0)).toList());
    if (clauses(query) > MAX_CLAUSES) {
      throw new UnsupportedPushdown("the server takes only " + MAX_CLAUSES + " clauses in a query");
    }
    return query;
  }

  private static int clauses(JsonNode query) {
    return query.has("bool")
        ? query
            .get("bool")
            .valueStream()
            .flatMap(part -> part.isArray() ? part.valueStream() : Stream.of(part))
            .mapToInt(QueryWriter::clauses)
            .sum()
        : 1;
  }

  /** The documents for which a condition is {@code wanted}, and so is not NULL. */
  private ObjectNode where(Expr condition, boolean wanted, int depth) {
    if (depth > MAX_DEPTH) {
      throw new UnsupportedPushdown("the condition is nested too deeply for the server");
    }
    if (condition instanceof Expr.Literal literal) {
      return Objects.equals(literal.value(), wanted)
          ? SearchJson.matchAll()
          : SearchJson.matchNone();
    } else if (condition instanceof Expr.Not not) {
      return where(not.operand(), !wanted, depth);
    } else if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<ObjectNode> parts =
          condition.operands().stream().map(part -> where(part, wanted, depth + 1)).toList();
      return (condition instanceof Expr.And) == wanted
          ? SearchJson.allOf(parts)
          : SearchJson.anyOf(parts);
    } else if (condition instanceof Expr.IsNull test) {
      ObjectNode exists = exists(operand(test.operand()));
      return wanted ? SearchJson.not(exists) : exists;
    } else if (condition instanceof Expr.Compare compare) {
      return compare(RemoteComparisons.constantLast(compare), wanted, depth);
    } else if (condition instanceof Expr.In in) {
      return in(operand(in.operand()), in.values(), wanted);
    } else if (condition instanceof Expr.Call call && call.function().equals("like")) {
      return like(call.operands(), wanted);
    }
    return in(operand(condition), List.of(Expr.Literal.TRUE), wanted);
  }

  private ObjectNode compare(Expr.Compare compare, boolean wanted, int depth) {
    if (!(compare.right() instanceof Expr.Literal constant)) {
      throw new UnsupportedPushdown("the server compares a field only with a constant");
    }
    FieldOperand operand = operand(compare.left());
    Object value = constant.value();
    return switch (compare.comparison()) {
      case EQUAL -> in(operand, List.of(constant), wanted);
      case NOT_EQUAL -> in(operand, List.of(constant), !wanted);
      case NOT_DISTINCT -> {
        Expr isNull = new Expr.IsNull(compare.left());
        Expr equal = new Expr.In(compare.left(), List.of(constant));
        yield where(
            value == null ? isNull : new Expr.And(List.of(new Expr.Not(isNull), equal)),
            wanted,
            depth);
      }
      default ->
          value == null
              ? SearchJson.matchNone()
              : operand.range(
                  wanted ? compare.comparison() : opposite(compare.comparison()), value);
    };
  }

  private ObjectNode in(FieldOperand operand, List<Expr.Literal> constants, boolean wanted) {
    List<Object> values =
        constants.stream().flatMap(constant -> Stream.ofNullable(constant.value())).toList();
    if (!wanted && values.size() < constants.size()) {
      return SearchJson.matchNone();
    }
    List<ObjectNode> matches = new ArrayList<>();
    for (int from = 0; from < values.size(); from += MAX_TERMS) {
      matches.addAll(
          operand.equalToAny(values.subList(from, Math.min(values.size(), from + MAX_TERMS))));
    }
    return leaf(operand, SearchJson.anyOf(matches), wanted);
  }

  private ObjectNode like(List<Expr> operands, boolean wanted) {
    if (operands.size() == 2
        && operands.get(1) instanceof Expr.Literal literal
        && literal.value() instanceof String pattern
        && PREFIX.matcher(pattern).matches()) {
      FieldOperand operand = operand(operands.get(0));
      return leaf(operand, operand.prefix(pattern.substring(0, pattern.length() - 1)), wanted);
    }
    throw new UnsupportedPushdown("the server is sent only LIKE patterns of the form 'prefix%'");
  }

  private ObjectNode leaf(FieldOperand operand, ObjectNode match, boolean wanted) {
    if (wanted) {
      return match;
    }
    return lenient
        ? exists(operand)
        : SearchJson.allOf(List.of(exists(operand), SearchJson.not(match)));
  }

  private FieldOperand operand(Expr expression) {
    return FieldOperand.of(expression, fields, zone);
  }

  private static ObjectNode exists(FieldOperand operand) {
    return SearchJson.onField("exists", operand.field().indexed());
  }

  private static Comparison opposite(Comparison order) {
    return switch (order) {
      case LESS -> Comparison.GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> Comparison.GREATER;
      case GREATER -> Comparison.LESS_OR_EQUAL;
      default -> Comparison.LESS;
    };
  }
}
