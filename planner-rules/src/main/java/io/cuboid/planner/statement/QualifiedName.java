package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Parser;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The name of an object, with or without its schema. */
public record QualifiedName(Optional<Name> schema, Name name) {
  /** A name that comes from no SQL text, so that errors about it give no line. */
  public static QualifiedName of(String schema, String name) {
    return new QualifiedName(Optional.of(new Name(schema, 0, 0)), new Name(name, 0, 0));
  }

  /** Reads {@code schema.name} as SQL spells it, and takes any other text as one name. */
  public static QualifiedName parse(String text) {
    if (!text.matches("(?s).*[.\"`].*")) {
      return new QualifiedName(Optional.empty(), new Name(text, 0, 0));
    }
    QualifiedName read =
        Parser.parse(text, parser -> new TokenStream(parser, text).qualifiedName());
    return new QualifiedName(
        read.schema.map(schema -> new Name(schema.text(), 0, 0)), new Name(read.name.text(), 0, 0));
  }

  /** {@code SELECT * FROM} this. */
  public Query selectAll() {
    return Query.of(Syntax.select(List.of(SqlIdentifier.star(SqlParserPos.ZERO)), identifier()));
  }

  public SqlIdentifier identifier() {
    List<String> parts = Stream.concat(schema.stream(), Stream.of(name)).map(Name::text).toList();
    return new SqlIdentifier(parts, schema.orElse(name).position());
  }

  /** The name with each part quoted, which is unambiguous even if a part contains a dot. */
  public String quoted() {
    return schema.map(each -> Quoting.name(each.text()) + ".").orElse("")
        + Quoting.name(name.text());
  }

  @Override
  public String toString() {
    return schema.map(each -> each.text() + ".").orElse("") + name.text();
  }
}
