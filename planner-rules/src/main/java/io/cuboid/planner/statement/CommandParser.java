package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.generated.ParseException;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The grammar of statements. Queries within them are the generated parser's. */
final class CommandParser {
  private static final List<String> FIRST_WORDS =
      List.of(
          "SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "CALL", "EXPLAIN",
          "SHOW", "SET");
  private static final List<String> NOT_BUILT =
      List.of(
          "BEGIN",
          "COMMENT",
          "COMMIT",
          "MERGE",
          "ROLLBACK",
          "START TRANSACTION",
          "TRUNCATE",
          "USE",
          "INSERT OVERWRITE",
          "INSERT OR");

  private final TokenStream words;
  private final DefinitionParser definitions;
  private final TableChangeParser changes;

  CommandParser(TokenStream words) {
    this.words = words;
    this.definitions = new DefinitionParser(words);
    this.changes = new TableChangeParser(words);
  }

  Command command() throws ParseException {
    words.refuse("", NOT_BUILT);
    Optional<Command> access = new AccessParser(words).command();
    if (access.isPresent()) {
      return access.get();
    }
    Optional<Command> wide = new WideParser(words).command();
    if (wide.isPresent()) {
      return wide.get();
    }
    if (words.take("CREATE")) {
      return definitions.create();
    }
    if (words.take("DROP")) {
      return definitions.drop();
    }
    if (words.take("INSERT")) {
      return changes.insert();
    }
    if (words.take("DELETE")) {
      return changes.delete();
    }
    if (words.take("UPDATE")) {
      return changes.update();
    }
    if (words.take("ALTER")) {
      return changes.alter();
    }
    if (words.take("OPTIMIZE")) {
      return new Command.Optimize(table());
    }
    if (words.take("CHECK")) {
      return new Command.Check(table());
    }
    if (words.take("BACKUP")) {
      words.expect("TO");
      String folder = words.text().orElseThrow(() -> words.expected("a folder in single quotes"));
      boolean withSecrets = words.take("WITH");
      if (withSecrets) {
        words.expect("SECRETS");
      }
      return new Command.Backup(folder, withSecrets);
    }
    if (words.take("COPY")) {
      return copy();
    }
    if (words.take("SET")) {
      return set();
    }
    if (words.take("RESET")) {
      return new Command.Reset(words.take("ALL") ? Optional.empty() : Optional.of(settingName()));
    }
    if (words.take("SHOW")) {
      return show();
    }
    if (words.take("DESCRIBE") || words.take("DESC")) {
      return describe();
    }
    if (words.take("VERIFY")) {
      return new Command.Verify(planned("a query or CALL"));
    }
    if (words.take("REFRESH", "ROLLUP")) {
      QualifiedName rollup = words.qualifiedName();
      Optional<TargetRows.Value> range =
          words.take("WHERE") ? Optional.of(words.value()) : Optional.empty();
      return new Command.RefreshRollup(new TargetRows(rollup, Optional.empty(), range));
    }
    if (words.take("REFRESH")) {
      if (!words.take("SOURCE")) {
        throw words.expected("SOURCE, ROLLUP or WIDE TABLE");
      }
      return new Command.RefreshSource(words.qualifiedName());
    }
    if (words.take("EXPLAIN")) {
      boolean analyze = words.take("ANALYZE");
      words.refuse("EXPLAIN", List.of("INSERT", "CREATE", "UPDATE", "DELETE"));
      return new Command.Explain(planned("a query or CALL"), analyze);
    }
    return planned("a statement" + Names.suggestion(words.peek(1).text(), FIRST_WORDS));
  }

  private Command.Planned planned(String expected) throws ParseException {
    if (words.take("{", "CALL")) {
      Command.Call call = call();
      words.expect("}");
      return call;
    }
    if (words.take("CALL") || words.take("EXEC") || words.take("EXECUTE")) {
      return call();
    }
    words.refuse("A query that starts with", List.of("FROM", "TABLE"));
    if (!words.atQuery()) {
      throw words.expected(expected);
    }
    return new Command.Select(words.query());
  }

  private Command.Call call() throws ParseException {
    Name procedure = words.name();
    if (procedure.is("system") && words.take(".")) {
      procedure = words.name();
    }
    boolean bare = words.take("(", ")") || !words.at("(");
    return new Command.Call(procedure, bare ? List.of() : words.list(this::argument));
  }

  private Optional<String> argument() {
    return words.takeParameter()
        ? Optional.empty()
        : Optional.of(words.constant().orElseThrow(() -> words.expected("text in quotes or ?")));
  }

  private Command copy() throws ParseException {
    Query rows;
    if (words.take("(")) {
      rows = words.query();
      words.expect(")");
    } else {
      rows = words.qualifiedName().selectAll();
      words.refuse("COPY table", List.of("FROM", "("));
    }
    words.expect("TO");
    words.refuse("COPY ... TO", List.of("STDOUT", "PROGRAM"));
    String file = words.text().orElseThrow(() -> words.expected("a file in single quotes"));
    boolean listed = words.take("WITH") || words.take("OPTIONS") || words.at("(");
    return new Command.Copy(rows, file, listed ? words.options() : Map.of());
  }

  private QualifiedName table() {
    words.expect("TABLE");
    return words.qualifiedName();
  }

  private Command set() {
    if (words.take("VARIABLE")) {
      Name variable = words.name();
      assign();
      String value =
          words.constant().orElseThrow(() -> words.expected("text in quotes, or a number"));
      return new Command.SetVariable(variable, value);
    }
    boolean local = words.take("LOCAL");
    if (local || words.take("SESSION")) {
      Name name = settingName();
      assign();
      return new Command.SetSessionValue(
          name,
          words.take("NULL")
              ? Optional.empty()
              : Optional.of(
                  words
                      .constant()
                      .orElseThrow(() -> words.expected("text in quotes, a number or NULL"))),
          local);
    }
    boolean database = words.take("DATABASE");
    Name setting = settingName();
    assign();
    String value = words.text().orElseGet(this::bareValue);
    return database
        ? new Command.SetDatabase(setting, value)
        : new Command.SetSetting(setting, value);
  }

  /** Hive's names are dotted, and hold reserved words. */
  private Name settingName() {
    Name first = words.word().orElseThrow(() -> words.expected("the name of a setting"));
    StringBuilder name = new StringBuilder(first.text());
    while (words.at(".") || words.at("-")) {
      name.append(words.any()).append(words.any());
    }
    return new Name(name.toString(), first.line(), first.column());
  }

  private void assign() {
    if (!words.take("TO")) {
      words.expect("=");
    }
  }

  /** Hive's values have no quotes, and run to the end of the statement. */
  private String bareValue() {
    if (words.atEnd()) {
      throw words.expected("a value");
    }
    int line = words.peek(1).line();
    StringBuilder value = new StringBuilder();
    int end = words.peek(1).column();
    // Stopping at the line's end keeps a missing ';' from swallowing the next statement.
    while (!words.atEnd() && words.peek(1).line() == line) {
      Name next = words.peek(1);
      value.append(next.column() > end ? " " : "").append(words.any());
      end = next.column() + next.text().length();
    }
    return value.toString();
  }

  private Command show() throws ParseException {
    if (words.take("CREATE")) {
      return new Command.ShowCreate(definitions.kind("SHOW CREATE"), words.qualifiedName());
    }
    if (words.take("SCHEMAS")) {
      return new Command.ShowSchemas();
    }
    if (words.take("TABLES")) {
      boolean named = words.take("FROM") || words.take("IN");
      return new Command.ShowTables(named ? Optional.of(words.name()) : Optional.empty());
    }
    if (words.take("COLUMNS", "FROM") || words.take("COLUMNS", "IN")) {
      return describe();
    }
    throw words.expected("TABLES, SCHEMAS, COLUMNS FROM or CREATE");
  }

  private Command describe() throws ParseException {
    words.take("TABLE");
    return words.atQuery()
        ? new Command.DescribeQuery(words.query())
        : new Command.DescribeTable(words.qualifiedName());
  }
}
