package io.cuboid.planner.statement;

import io.cuboid.planner.parser.generated.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The grammar of statements that change a table, after their first word. */
final class TableChangeParser {
  private final TokenStream words;

  TableChangeParser(TokenStream words) {
    this.words = words;
  }

  Command insert() throws ParseException {
    words.expect("INTO");
    words.take("TABLE");
    QualifiedName table = words.qualifiedName();
    List<Name> columns = words.at("(") && !words.atQuery() ? words.list(words::name) : List.of();
    words.refuse("INSERT ...", List.of("PARTITION", "BY NAME", "DEFAULT VALUES"));
    ReplaceClause replacing = words.take("REPLACE") ? replacing(table) : new ReplaceClause.Nothing();
    Command insert = new Command.Insert(table, columns, replacing, words.query());
    words.refuse("INSERT ...", List.of("RETURNING", "ON CONFLICT", "ON DUPLICATE"));
    return insert;
  }

  Command delete() throws ParseException {
    words.expect("FROM");
    QualifiedName table = words.qualifiedName();
    words.refuse("DELETE ...", List.of("USING"));
    Optional<Name> alias = alias("WHERE");
    return new Command.Delete(new TargetRows(table, alias, where()));
  }

  Command update() throws ParseException {
    QualifiedName table = words.qualifiedName();
    Optional<Name> alias = alias("SET");
    words.expect("SET");
    List<Name> columns = new ArrayList<>();
    List<TargetRows.Value> values = new ArrayList<>();
    do {
      columns.add(words.name());
      words.expect("=");
      values.add(words.value());
    } while (words.take(","));
    words.refuse("UPDATE ...", List.of("FROM"));
    return new Command.Update(new TargetRows(table, alias, where()), columns, values);
  }

  Command alter() throws ParseException {
    words.refuse("ALTER", List.of("VIEW", "SOURCE", "USER", "CUBE"));
    words.expect("TABLE");
    QualifiedName table = words.qualifiedName();
    words.refuse("ALTER TABLE ...", List.of("ALTER", "MODIFY", "CHANGE"));
    if (words.take("SET")) {
      words.expect("OPTIONS");
      return new Command.SetOptions(table, words.options());
    }
    if (words.take("RESET")) {
      words.expect("OPTIONS");
      return new Command.ResetOptions(table, words.at("(") ? words.list(this::option) : List.of());
    }
    return new Command.Alter(table, tableChange());
  }

  private Name option() {
    return words.word().orElseThrow(() -> words.expected("an option's name"));
  }

  private TableChange tableChange() throws ParseException {
    if (words.take("ADD")) {
      words.take("COLUMN");
      boolean ifNotExists = words.take("IF", "NOT", "EXISTS");
      return new TableChange.AddColumn(new DefinitionParser(words).column(), ifNotExists);
    }
    if (words.take("DROP")) {
      words.take("COLUMN");
      boolean ifExists = words.take("IF", "EXISTS");
      return new TableChange.DropColumn(words.name(), ifExists);
    }
    if (words.take("RENAME", "TO")) {
      return new TableChange.Rename(words.qualifiedName());
    }
    if (!words.take("RENAME")) {
      throw words.expected("ADD, DROP, RENAME, SET OPTIONS or RESET OPTIONS");
    }
    words.take("COLUMN");
    Name column = words.name();
    words.expect("TO");
    return new TableChange.RenameColumn(column, words.name());
  }

  private ReplaceClause replacing(QualifiedName table) throws ParseException {
    if (words.at("WHERE")) {
      return new ReplaceClause.Where(new TargetRows(table, Optional.empty(), where()));
    }
    boolean unique = words.take("ON");
    if (!unique && !words.take("PARTITIONS")) {
      throw words.expected("WHERE, PARTITIONS or ON");
    }
    return new ReplaceClause.Matching(words.list(words::name), unique);
  }

  private Optional<Name> alias(String nextClause) {
    boolean named = words.take("AS") || !(words.atEnd() || words.at(nextClause));
    return named ? Optional.of(words.name()) : Optional.empty();
  }

  private Optional<TargetRows.Value> where() throws ParseException {
    return words.take("WHERE") ? Optional.of(words.value()) : Optional.empty();
  }
}
