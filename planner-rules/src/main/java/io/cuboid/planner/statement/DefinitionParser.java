package io.cuboid.planner.statement;

import io.cuboid.planner.parser.generated.ParseException;
import io.cuboid.planner.statement.Command.IfPresent;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The grammar of {@code CREATE} and {@code DROP}: the shared prefix, and a body for each kind of
 * object.
 */
record DefinitionParser(TokenStream tokens) {
  private static final List<String> KINDS_NOT_BUILT =
      List.of("SCHEMA", "INDEX", "TEMP", "TEMPORARY", "EXTERNAL TABLE", "MATERIALIZED VIEW");

  Command create() throws ParseException {
    boolean replace = tokens.accept("OR", "REPLACE");
    ObjectKind kind = kind("CREATE");
    IfPresent ifPresent = tokens.ifPresent(replace);
    QualifiedName name = tokens.qualifiedName();
    ObjectDefinition definition =
        switch (kind) {
          case TABLE -> table();
          case WIDE_TABLE -> new WideParser(tokens).definition();
          case VIEW -> view();
          case CUBE -> new CubeParser(tokens).cube();
          case ROLLUP -> new CubeParser(tokens).rollup();
          case SOURCE -> source();
          case REPORT -> report(replace);
        };
    return new Command.Create(name, definition, ifPresent);
  }

  Command drop() {
    ObjectKind kind = kind("DROP");
    boolean ifExists = tokens.accept("IF", "EXISTS");
    QualifiedName name = tokens.qualifiedName();
    return new Command.Drop(
        kind, name, ifExists, !tokens.accept("RESTRICT") && tokens.accept("CASCADE"));
  }

  ObjectKind kind(String statement) {
    tokens.refuseUnsupported(statement, KINDS_NOT_BUILT);
    for (ObjectKind kind : ObjectKind.values()) {
      if (tokens.accept(kind.toString().split(" ", -1))) {
        return kind;
      }
    }
    throw tokens.expected("one of " + Arrays.toString(ObjectKind.values()));
  }

  private ObjectDefinition table() throws ParseException {
    boolean typed = tokens.at("(") && !tokens.peek(3).is(",") && !tokens.peek(3).is(")");
    if (typed) {
      List<Column> columns = tokens.list(this::column);
      List<String> orderBy = orderBy();
      tokens.refuseUnsupported("CREATE TABLE (typed columns)", List.of("AS"));
      return new ObjectDefinition.Table(columns, orderBy);
    }
    List<String> names = columnNames();
    tokens.refuseUnsupported("CREATE TABLE ...", List.of("LIKE"));
    List<String> orderBy = orderBy();
    if (!tokens.accept("AS")) {
      throw tokens.expected(
          names.isEmpty() ? "columns in parentheses, or AS" : "AS, or else types");
    }
    return new ObjectDefinition.TableAs(tokens.query().withColumnNames(names), orderBy);
  }

  private List<String> orderBy() throws ParseException {
    if (!tokens.accept("ORDER", "BY")) {
      return List.of();
    }
    return tokens.at("(") ? columnNames() : List.of(tokens.name().text());
  }

  Column column() throws ParseException {
    tokens.refuseUnsupported(
        "", List.of("PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK (", "CONSTRAINT"));
    Name name = tokens.name();
    Type type = tokens.type();
    boolean required = tokens.accept("NOT", "NULL");
    if (!required) {
      tokens.accept("NULL");
    }
    tokens.refuseUnsupported(
        "A column with",
        List.of("PRIMARY KEY", "UNIQUE", "DEFAULT", "CHECK", "REFERENCES", "COMMENT", "COLLATE"));
    return new Column(name.text(), type, !required);
  }

  private ObjectDefinition view() throws ParseException {
    List<String> names = columnNames();
    tokens.expect("AS");
    String text = tokens.remainingText();
    return new ObjectDefinition.View(tokens.query().withColumnNames(names), text);
  }

  private List<String> columnNames() throws ParseException {
    return tokens.at("(") ? tokens.list(() -> tokens.name().text()) : List.of();
  }

  private ObjectDefinition report(boolean replace) {
    Optional<String> version =
        replace && tokens.accept("IF", "VERSION")
            ? Optional.of(tokens.expectText("a version"))
            : Optional.empty();
    tokens.expect("AS");
    return new ObjectDefinition.Report(tokens.expectText("JSON"), version);
  }

  private ObjectDefinition source() {
    tokens.expect("TYPE");
    Name type = tokens.word().orElseThrow(() -> tokens.expected("a type of source, such as mysql"));
    Map<String, String> options = tokens.accept("OPTIONS") ? tokens.options() : Map.of();
    if (!tokens.atEnd()) {
      throw tokens.expectedWithoutEcho(options.isEmpty() ? "OPTIONS" : "the end of the statement");
    }
    return new ObjectDefinition.Source(type, options);
  }
}
