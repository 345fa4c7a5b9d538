package io.cuboid.planner.statement;

import io.cuboid.planner.parser.generated.ParseException;
import io.cuboid.planner.statement.Command.IfPresent;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The grammar of {@code CREATE} and {@code DROP}: one frame, and a body for each kind. */
final class DefinitionParser {
  private static final List<String> KINDS_NOT_BUILT =
      List.of("SCHEMA", "INDEX", "TEMP", "TEMPORARY", "EXTERNAL TABLE", "MATERIALIZED VIEW");

  private final TokenStream words;

  DefinitionParser(TokenStream words) {
    this.words = words;
  }

  Command create() throws ParseException {
    boolean replace = words.take("OR", "REPLACE");
    ObjectKind kind = kind("CREATE");
    IfPresent ifPresent = words.ifPresent(replace);
    QualifiedName name = words.qualifiedName();
    ObjectDefinition blueprint =
        switch (kind) {
          case TABLE -> table();
          case WIDE_TABLE -> new WideParser(words).definition();
          case VIEW -> view();
          case CUBE -> new CubeParser(words).cube();
          case ROLLUP -> new CubeParser(words).rollup();
          case SOURCE -> source();
          case REPORT -> report(replace);
        };
    return new Command.Create(name, blueprint, ifPresent);
  }

  Command drop() {
    ObjectKind kind = kind("DROP");
    boolean ifExists = words.take("IF", "EXISTS");
    QualifiedName name = words.qualifiedName();
    return new Command.Drop(kind, name, ifExists, !words.take("RESTRICT") && words.take("CASCADE"));
  }

  ObjectKind kind(String statement) {
    words.refuse(statement, KINDS_NOT_BUILT);
    for (ObjectKind kind : ObjectKind.values()) {
      if (words.take(kind.toString().split(" ", -1))) {
        return kind;
      }
    }
    throw words.expected("one of " + Arrays.toString(ObjectKind.values()));
  }

  private ObjectDefinition table() throws ParseException {
    boolean typed = words.at("(") && !words.peek(3).is(",") && !words.peek(3).is(")");
    if (typed) {
      List<Column> columns = words.list(this::column);
      List<String> orderBy = orderBy();
      words.refuse("CREATE TABLE (typed columns)", List.of("AS"));
      return new ObjectDefinition.Table(columns, orderBy);
    }
    List<String> names = columnNames();
    words.refuse("CREATE TABLE ...", List.of("LIKE"));
    List<String> orderBy = orderBy();
    if (!words.take("AS")) {
      throw words.expected(names.isEmpty() ? "columns in parentheses, or AS" : "AS, or else types");
    }
    return new ObjectDefinition.TableAs(words.query().withColumnNames(names), orderBy);
  }

  private List<String> orderBy() throws ParseException {
    if (!words.take("ORDER", "BY")) {
      return List.of();
    }
    return words.at("(") ? columnNames() : List.of(words.name().text());
  }

  Column column() throws ParseException {
    words.refuse("", List.of("PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK (", "CONSTRAINT"));
    Name name = words.name();
    Type type = words.type();
    boolean required = words.take("NOT", "NULL");
    if (!required) {
      words.take("NULL");
    }
    words.refuse(
        "A column with",
        List.of("PRIMARY KEY", "UNIQUE", "DEFAULT", "CHECK", "REFERENCES", "COMMENT", "COLLATE"));
    return new Column(name.text(), type, !required);
  }

  private ObjectDefinition view() throws ParseException {
    List<String> names = columnNames();
    words.expect("AS");
    String text = words.rest();
    return new ObjectDefinition.View(words.query().withColumnNames(names), text);
  }

  private List<String> columnNames() throws ParseException {
    return words.at("(") ? words.list(() -> words.name().text()) : List.of();
  }

  private ObjectDefinition report(boolean replace) {
    Optional<String> version =
        replace && words.take("IF", "VERSION") ? Optional.of(text("a version")) : Optional.empty();
    words.expect("AS");
    return new ObjectDefinition.Report(text("JSON"), version);
  }

  private String text(String what) {
    return words.text().orElseThrow(() -> words.expected(what + " in single quotes"));
  }

  private ObjectDefinition source() {
    words.expect("TYPE");
    Name type = words.word().orElseThrow(() -> words.expected("a type of source, such as mysql"));
    Map<String, String> options = words.take("OPTIONS") ? words.options() : Map.of();
    if (!words.atEnd()) {
      throw words.expectedQuietly(options.isEmpty() ? "OPTIONS" : "the end of the statement");
    }
    return new ObjectDefinition.Source(type, options);
  }
}
