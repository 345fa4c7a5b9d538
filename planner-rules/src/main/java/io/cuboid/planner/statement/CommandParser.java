package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.generated.ParseException;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses a statement's grammar by its first words, and reads those that need no parser of their
 * own.
 */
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

  private final TokenStream tokens;
  private final DefinitionParser definitions;
  private final TableChangeParser changes;

  CommandParser(TokenStream tokens) {
    this.tokens = tokens;
    this.definitions = new DefinitionParser(tokens);
    this.changes = new TableChangeParser(tokens);
  }

  Command command() throws ParseException {
    tokens.refuseUnsupported("", NOT_BUILT);
    Optional<Command> access = new AccessParser(tokens).command();
    if (access.isPresent()) {
      return access.get();
    }
    Optional<Command> wide = new WideParser(tokens).command();
    if (wide.isPresent()) {
      return wide.get();
    }
    if (tokens.accept("CREATE")) {
      return definitions.create();
    }
    if (tokens.accept("DROP")) {
      return definitions.drop();
    }
    if (tokens.accept("INSERT")) {
      return changes.insert();
    }
    if (tokens.accept("DELETE")) {
      return changes.delete();
    }
    if (tokens.accept("UPDATE")) {
      return changes.update();
    }
    if (tokens.accept("ALTER")) {
      return changes.alter();
    }
    if (tokens.accept("OPTIMIZE")) {
      return new Command.Optimize(table());
    }
    if (tokens.accept("CHECK")) {
      return new Command.Check(table());
    }
    if (tokens.accept("BACKUP")) {
      return backup();
    }
    if (tokens.accept("COPY")) {
      return copy();
    }
    if (tokens.accept("SET")) {
      return set();
    }
    if (tokens.accept("RESET")) {
      return new Command.Reset(
          tokens.accept("ALL") ? Optional.empty() : Optional.of(settingName()));
    }
    if (tokens.accept("SHOW")) {
      return show();
    }
    if (tokens.accept("DESCRIBE") || tokens.accept("DESC")) {
      return describe();
    }
    if (tokens.accept("VERIFY")) {
      return new Command.Verify(planned("a query or CALL"));
    }
    if (tokens.accept("REFRESH")) {
      return refresh();
    }
    if (tokens.accept("EXPLAIN")) {
      boolean analyze = tokens.accept("ANALYZE");
      tokens.refuseUnsupported("EXPLAIN", List.of("INSERT", "CREATE", "UPDATE", "DELETE"));
      return new Command.Explain(planned("a query or CALL"), analyze);
    }
    return planned("a statement" + Names.suggestion(tokens.peek(1).text(), FIRST_WORDS));
  }

  private Command.Planned planned(String expected) throws ParseException {
    if (tokens.accept("{", "CALL")) {
      Command.Call call = call();
      tokens.expect("}");
      return call;
    }
    if (tokens.accept("CALL") || tokens.accept("EXEC") || tokens.accept("EXECUTE")) {
      return call();
    }
    tokens.refuseUnsupported("A query that starts with", List.of("FROM", "TABLE"));
    if (!tokens.atQuery()) {
      throw tokens.expected(expected);
    }
    return new Command.Select(tokens.query());
  }

  private Command.Call call() throws ParseException {
    Name procedure = tokens.name();
    if (procedure.is("system") && tokens.accept(".")) {
      procedure = tokens.name();
    }
    boolean bare = tokens.accept("(", ")") || !tokens.at("(");
    return new Command.Call(procedure, bare ? List.of() : tokens.list(this::argument));
  }

  private Optional<String> argument() {
    return tokens.acceptParameter()
        ? Optional.empty()
        : Optional.of(tokens.constant().orElseThrow(() -> tokens.expected("text in quotes or ?")));
  }

  private Command refresh() throws ParseException {
    if (tokens.accept("ROLLUP")) {
      return new Command.RefreshRollup(
          new TargetRows(tokens.qualifiedName(), Optional.empty(), tokens.where()));
    }
    if (tokens.accept("SOURCE")) {
      return new Command.RefreshSource(tokens.qualifiedName());
    }
    throw tokens.expected("SOURCE, ROLLUP or WIDE TABLE");
  }

  private Command backup() {
    tokens.expect("TO");
    String folder = tokens.expectText("a folder");
    boolean withSecrets = tokens.accept("WITH");
    if (withSecrets) {
      tokens.expect("SECRETS");
    }
    return new Command.Backup(folder, withSecrets);
  }

  private Command copy() throws ParseException {
    Query rows;
    if (tokens.accept("(")) {
      rows = tokens.query();
      tokens.expect(")");
    } else {
      rows = tokens.qualifiedName().selectAll();
      tokens.refuseUnsupported("COPY table", List.of("FROM", "("));
    }
    tokens.expect("TO");
    tokens.refuseUnsupported("COPY ... TO", List.of("STDOUT", "PROGRAM"));
    String file = tokens.expectText("a file");
    boolean listed = tokens.accept("WITH") || tokens.accept("OPTIONS") || tokens.at("(");
    return new Command.Copy(rows, file, listed ? tokens.options() : Map.of());
  }

  private QualifiedName table() {
    tokens.expect("TABLE");
    return tokens.qualifiedName();
  }

  private Command set() {
    if (tokens.accept("VARIABLE")) {
      Name variable = tokens.name();
      assign();
      String value =
          tokens.constant().orElseThrow(() -> tokens.expected("text in quotes, or a number"));
      return new Command.SetVariable(variable, value);
    }
    boolean local = tokens.accept("LOCAL");
    if (local || tokens.accept("SESSION")) {
      Name name = settingName();
      assign();
      if (tokens.accept("NULL")) {
        return new Command.SetSessionValue(name, Optional.empty(), local);
      }
      String value =
          tokens.constant().orElseThrow(() -> tokens.expected("text in quotes, a number or NULL"));
      return new Command.SetSessionValue(name, Optional.of(value), local);
    }
    boolean database = tokens.accept("DATABASE");
    Name setting = settingName();
    assign();
    String value = tokens.text().orElseGet(this::bareValue);
    return database
        ? new Command.SetDatabase(setting, value)
        : new Command.SetSetting(setting, value);
  }

  /** A setting's name. Hive's contain dots, hyphens and reserved words. */
  private Name settingName() {
    Name first = tokens.word().orElseThrow(() -> tokens.expected("the name of a setting"));
    StringBuilder name = new StringBuilder(first.text());
    while (tokens.at(".") || tokens.at("-")) {
      name.append(tokens.next()).append(tokens.next());
    }
    return new Name(name.toString(), first.line(), first.column());
  }

  private void assign() {
    if (!tokens.accept("TO")) {
      tokens.expect("=");
    }
  }

  /** An unquoted value, as Hive writes them, which runs to the end of the statement. */
  private String bareValue() {
    if (tokens.atEnd()) {
      throw tokens.expected("a value");
    }
    int line = tokens.peek(1).line();
    StringBuilder value = new StringBuilder();
    int end = tokens.peek(1).column();
    // Stopping at the line's end keeps a missing ';' from swallowing the next statement.
    while (!tokens.atEnd() && tokens.peek(1).line() == line) {
      Name next = tokens.peek(1);
      value.append(next.column() > end ? " " : "").append(tokens.next());
      end = next.column() + next.text().length();
    }
    return value.toString();
  }

  private Command show() throws ParseException {
    if (tokens.accept("CREATE")) {
      return new Command.ShowCreate(definitions.kind("SHOW CREATE"), tokens.qualifiedName());
    }
    if (tokens.accept("SCHEMAS")) {
      return new Command.ShowSchemas();
    }
    if (tokens.accept("TABLES")) {
      boolean named = tokens.accept("FROM") || tokens.accept("IN");
      return new Command.ShowTables(named ? Optional.of(tokens.name()) : Optional.empty());
    }
    if (tokens.accept("COLUMNS", "FROM") || tokens.accept("COLUMNS", "IN")) {
      return describe();
    }
    throw tokens.expected("TABLES, SCHEMAS, COLUMNS FROM or CREATE");
  }

  private Command describe() throws ParseException {
    tokens.accept("TABLE");
    return tokens.atQuery()
        ? new Command.DescribeQuery(tokens.query())
        : new Command.DescribeTable(tokens.qualifiedName());
  }
}
