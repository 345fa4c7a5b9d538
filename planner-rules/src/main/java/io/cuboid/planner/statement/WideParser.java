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

/** The grammar of wide tables. It lets mistakes of meaning pass, so that all are told at once. */
record WideParser(TokenStream words) {
  private static final List<String> AFTER_A_TABLE =
      List.of(
          "LINK", "ON", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "JOIN", "LEFT", "RIGHT",
          "FULL", "INNER", "CROSS", "UNION", ",");

  Optional<Command> command() {
    if (words.take("START", "WIDE", "TABLE")) {
      return Optional.of(start(words.qualifiedName()));
    }
    if (words.take("STOP", "WIDE", "TABLE")) {
      return Optional.of(new WideCommand.Stop(words.qualifiedName()));
    }
    if (words.take("REFRESH", "WIDE", "TABLE")) {
      return Optional.of(new WideCommand.Refresh(words.qualifiedName(), words.take("FULL")));
    }
    return words.take("EXPLAIN", "WIDE", "TABLE")
        ? Optional.of(new Command.ExplainWide(words.qualifiedName()))
        : Optional.empty();
  }

  private Command start(QualifiedName table) {
    if (!words.take("ON")) {
      return new WideCommand.Start(table);
    }
    words.expect("FLINK");
    String gateway =
        words.text().orElseThrow(() -> words.expected("the SQL Gateway's URL in single quotes"));
    words.expect("INTO");
    Name source = words.name();
    words.expect(".");
    return new WideCommand.StartOnFlink(table, gateway, source, words.name());
  }

  ObjectDefinition definition() throws ParseException {
    words.refuseParameters("A wide table");
    String partition = "";
    if (words.take("PARTITION", "BY")) {
      boolean bracketed = words.take("(");
      partition = words.name().text();
      if (bracketed) {
        words.expect(")");
      }
    }
    Map<String, String> options = words.take("OPTIONS") ? words.options() : Map.of();
    words.expect("AS");
    String text = words.rest();
    return new ObjectDefinition.WideTable(partition, options, query(), text);
  }

  private WideTableSelect query() throws ParseException {
    words.expect("SELECT");
    String surplus = words.take("DISTINCT") ? "DISTINCT" : "";
    List<WideTableSelect.Item> items = new ArrayList<>();
    do {
      items.add(item());
    } while (words.take(","));
    List<WideTableSelect.Link> tables = new ArrayList<>();
    for (boolean more = words.take("FROM"); more; more = words.take("LINK")) {
      tables.add(link(!tables.isEmpty()));
    }
    if (!words.atEnd()) {
      surplus =
          words.any().toUpperCase(Locale.ROOT)
              + (words.at("BY") || words.at("JOIN")
                  ? " " + words.any().toUpperCase(Locale.ROOT)
                  : "");
      while (!words.atEnd()) {
        words.any();
      }
    }
    return new WideTableSelect(items, tables, surplus);
  }

  private WideTableSelect.Item item() throws ParseException {
    Name start = words.peek(1);
    if (words.at("*") || (words.peek(2).is(".") && words.peek(3).is("*"))) {
      List<String> names = words.at("*") ? List.of("") : List.of(words.name().text(), "");
      words.take(".");
      words.expect("*");
      return new WideTableSelect.Item(
          new SqlIdentifier(names, start.position()), Optional.empty(), start);
    }
    SqlNode value = words.read(CuboidParser::ValueExpression);
    boolean named = words.take("AS") || !(words.at(",") || words.at("FROM") || words.atEnd());
    return new WideTableSelect.Item(
        value, named ? Optional.of(words.word().orElseGet(words::name)) : Optional.empty(), start);
  }

  private WideTableSelect.Link link(boolean linked) throws ParseException {
    QualifiedName table = words.qualifiedName();
    boolean aliased =
        words.take("AS") || !(words.atEnd() || AFTER_A_TABLE.stream().anyMatch(words::at));
    Name alias = aliased ? words.name() : table.name();
    if (!linked) {
      return new WideTableSelect.Link(table, alias, Optional.empty());
    }
    words.expect("ON");
    return new WideTableSelect.Link(
        table, alias, Optional.of(words.read(CuboidParser::ValueExpression)));
  }
}
