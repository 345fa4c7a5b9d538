package io.cuboid.planner.statement;

import io.cuboid.planner.parser.generated.CuboidParser;
import io.cuboid.planner.parser.generated.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/**
 * The grammar of wide tables. It accepts some invalid definitions, so that the binder can report
 * all problems at once.
 */
record WideParser(TokenStream tokens) {
  private static final List<String> AFTER_A_TABLE =
      List.of(
          "LINK", "ON", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "JOIN", "LEFT", "RIGHT",
          "FULL", "INNER", "CROSS", "UNION", ",");

  Optional<Command> command() {
    if (tokens.accept("START", "WIDE", "TABLE")) {
      return Optional.of(start(tokens.qualifiedName()));
    }
    if (tokens.accept("STOP", "WIDE", "TABLE")) {
      return Optional.of(new WideCommand.Stop(tokens.qualifiedName()));
    }
    if (tokens.accept("REFRESH", "WIDE", "TABLE")) {
      return Optional.of(new WideCommand.Refresh(tokens.qualifiedName(), tokens.accept("FULL")));
    }
    return tokens.accept("EXPLAIN", "WIDE", "TABLE")
        ? Optional.of(new Command.ExplainWide(tokens.qualifiedName()))
        : Optional.empty();
  }

  private Command start(QualifiedName table) {
    if (!tokens.accept("ON")) {
      return new WideCommand.Start(table);
    }
    tokens.expect("FLINK");
    String gateway = tokens.expectText("the SQL Gateway's URL");
    tokens.expect("INTO");
    Name source = tokens.name();
    tokens.expect(".");
    return new WideCommand.StartOnFlink(table, gateway, source, tokens.name());
  }

  ObjectDefinition definition() throws ParseException {
    tokens.refuseParameters("A wide table");
    String partition = "";
    if (tokens.accept("PARTITION", "BY")) {
      boolean bracketed = tokens.accept("(");
      partition = tokens.name().text();
      if (bracketed) {
        tokens.expect(")");
      }
    }
    Map<String, String> options = tokens.accept("OPTIONS") ? tokens.options() : Map.of();
    tokens.expect("AS");
    String text = tokens.remainingText();
    return new ObjectDefinition.WideTable(partition, options, query(), text);
  }

  private WideTableSelect query() throws ParseException {
    tokens.expect("SELECT");
    String unsupportedClause = tokens.accept("DISTINCT") ? "DISTINCT" : "";
    List<WideTableSelect.Item> items = tokens.commaSeparated(this::item);
    List<WideTableSelect.Link> tables = new ArrayList<>();
    for (boolean more = tokens.accept("FROM"); more; more = tokens.accept("LINK")) {
      tables.add(link(!tables.isEmpty()));
    }
    if (!tokens.atEnd()) {
      unsupportedClause =
          tokens.next().toUpperCase(Locale.ROOT)
              + (tokens.at("BY") || tokens.at("JOIN")
                  ? " " + tokens.next().toUpperCase(Locale.ROOT)
                  : "");
      while (!tokens.atEnd()) {
        tokens.next();
      }
    }
    return new WideTableSelect(items, tables, unsupportedClause);
  }

  private WideTableSelect.Item item() throws ParseException {
    Name start = tokens.peek(1);
    if (tokens.at("*") || (tokens.peek(2).is(".") && tokens.peek(3).is("*"))) {
      List<String> names = tokens.at("*") ? List.of("") : List.of(tokens.name().text(), "");
      tokens.accept(".");
      tokens.expect("*");
      return new WideTableSelect.Item(
          new SqlIdentifier(names, start.position()), Optional.empty(), start);
    }
    SqlNode value = tokens.read(CuboidParser::ValueExpression);
    boolean named = tokens.accept("AS") || !(tokens.at(",") || tokens.at("FROM") || tokens.atEnd());
    return new WideTableSelect.Item(
        value,
        named ? Optional.of(tokens.word().orElseGet(tokens::name)) : Optional.empty(),
        start);
  }

  private WideTableSelect.Link link(boolean linked) throws ParseException {
    QualifiedName table = tokens.qualifiedName();
    boolean aliased =
        tokens.accept("AS") || !(tokens.atEnd() || AFTER_A_TABLE.stream().anyMatch(tokens::at));
    Name alias = aliased ? tokens.name() : table.name();
    if (!linked) {
      return new WideTableSelect.Link(table, alias, Optional.empty());
    }
    tokens.expect("ON");
    return new WideTableSelect.Link(
        table, alias, Optional.of(tokens.read(CuboidParser::ValueExpression)));
  }
}
