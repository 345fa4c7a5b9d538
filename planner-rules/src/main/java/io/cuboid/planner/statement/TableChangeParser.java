package io.cuboid.planner.statement;

import io.cuboid.planner.parser.generated.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The grammar of statements that change a table, after their first word. */
record TableChangeParser(TokenStream tokens) {

  Command insert() throws ParseException {
    tokens.expect("INTO");
    tokens.accept("TABLE");
    QualifiedName table = tokens.qualifiedName();
    List<Name> columns =
        tokens.at("(") && !tokens.atQuery() ? tokens.list(tokens::name) : List.of();
    tokens.refuseUnsupported("INSERT ...", List.of("PARTITION", "BY NAME", "DEFAULT VALUES"));
    ReplaceClause replacing =
        tokens.accept("REPLACE") ? replacing(table) : new ReplaceClause.Nothing();
    Command insert = new Command.Insert(table, columns, replacing, tokens.query());
    tokens.refuseUnsupported("INSERT ...", List.of("RETURNING", "ON CONFLICT", "ON DUPLICATE"));
    return insert;
  }

  Command delete() throws ParseException {
    tokens.expect("FROM");
    QualifiedName table = tokens.qualifiedName();
    tokens.refuseUnsupported("DELETE ...", List.of("USING"));
    Optional<Name> alias = alias("WHERE");
    return new Command.Delete(new TargetRows(table, alias, tokens.where()));
  }

  Command update() throws ParseException {
    QualifiedName table = tokens.qualifiedName();
    Optional<Name> alias = alias("SET");
    tokens.expect("SET");
    List<Name> columns = new ArrayList<>();
    List<TargetRows.Value> values = new ArrayList<>();
    do {
      columns.add(tokens.name());
      tokens.expect("=");
      values.add(tokens.value());
    } while (tokens.accept(","));
    tokens.refuseUnsupported("UPDATE ...", List.of("FROM"));
    return new Command.Update(new TargetRows(table, alias, tokens.where()), columns, values);
  }

  Command alter() throws ParseException {
    tokens.refuseUnsupported("ALTER", List.of("VIEW", "SOURCE", "USER", "CUBE"));
    tokens.expect("TABLE");
    QualifiedName table = tokens.qualifiedName();
    tokens.refuseUnsupported("ALTER TABLE ...", List.of("ALTER", "MODIFY", "CHANGE"));
    if (tokens.accept("SET")) {
      tokens.expect("OPTIONS");
      return new Command.SetOptions(table, tokens.options());
    }
    if (tokens.accept("RESET")) {
      tokens.expect("OPTIONS");
      return new Command.ResetOptions(
          table, tokens.at("(") ? tokens.list(this::option) : List.of());
    }
    return new Command.Alter(table, tableChange());
  }

  private Name option() {
    return tokens.word().orElseThrow(() -> tokens.expected("an option's name"));
  }

  private TableChange tableChange() throws ParseException {
    if (tokens.accept("ADD")) {
      tokens.accept("COLUMN");
      boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
      return new TableChange.AddColumn(new DefinitionParser(tokens).column(), ifNotExists);
    }
    if (tokens.accept("DROP")) {
      tokens.accept("COLUMN");
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return new TableChange.DropColumn(tokens.name(), ifExists);
    }
    if (tokens.accept("RENAME", "TO")) {
      return new TableChange.Rename(tokens.qualifiedName());
    }
    if (!tokens.accept("RENAME")) {
      throw tokens.expected("ADD, DROP, RENAME, SET OPTIONS or RESET OPTIONS");
    }
    tokens.accept("COLUMN");
    Name column = tokens.name();
    tokens.expect("TO");
    return new TableChange.RenameColumn(column, tokens.name());
  }

  private ReplaceClause replacing(QualifiedName table) throws ParseException {
    if (tokens.at("WHERE")) {
      return new ReplaceClause.Where(new TargetRows(table, Optional.empty(), tokens.where()));
    }
    boolean unique = tokens.accept("ON");
    if (!unique && !tokens.accept("PARTITIONS")) {
      throw tokens.expected("WHERE, PARTITIONS or ON");
    }
    return new ReplaceClause.Matching(tokens.list(tokens::name), unique);
  }

  private Optional<Name> alias(String nextClause) {
    boolean named = tokens.accept("AS") || !(tokens.atEnd() || tokens.at(nextClause));
    return named ? Optional.of(tokens.name()) : Optional.empty();
  }
}
