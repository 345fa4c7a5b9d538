package io.cuboid.planner.statement;

import static io.cuboid.planner.parser.generated.CuboidParserConstants.EOF;
import static io.cuboid.planner.parser.generated.CuboidParserConstants.QUOTED_STRING;

import io.cuboid.planner.parser.Parser;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.generated.CuboidParser;
import io.cuboid.planner.parser.generated.ParseException;
import io.cuboid.planner.parser.generated.Token;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserUtil;

/**
 * The generated parser's tokens, and its productions for names, types and queries. Keywords are
 * matched by spelling, so that a new statement reserves no word.
 */
final class TokenStream {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern PARAMETER =
      Pattern.compile("\\?|(?<![\\p{L}\\d_$])\\$\\d++(?![\\p{L}_$])");
  private static final Pattern NUMBER = Pattern.compile("\\.?\\d.*");

  private final CuboidParser parser;
  private final String sql;
  private int parameters;

  TokenStream(CuboidParser parser, String sql) {
    this.parser = parser;
    this.sql = sql;
  }

  /** A part of a statement. */
  interface Part<T> {
    T read() throws ParseException;
  }

  /**
   * Fails on an unclosed quote or comment. The parser would instead report some later word, which
   * may be part of a secret.
   */
  static void refuseUnclosed(String sql) {
    for (Lexeme lexeme : Lexeme.all(sql)) {
      if (lexeme.kind() == Lexeme.Kind.UNCLOSED) {
        String what = sql.charAt(lexeme.start()) == '/' ? "comment" : "quote";
        throw lexeme.asName(sql).error(SqlState.SYNTAX_ERROR, "This " + what + " is never closed");
      }
    }
  }

  /** Whether the next tokens are these, in any case and without quotes. */
  boolean at(String... keywords) {
    for (int index = 0; index < keywords.length; index++) {
      if (!parser.getToken(index + 1).image.equalsIgnoreCase(keywords[index])) {
        return false;
      }
    }
    return true;
  }

  /** Consumes the next tokens if they are these keywords. */
  boolean accept(String... keywords) {
    boolean found = at(keywords);
    for (int index = 0; found && index < keywords.length; index++) {
      parser.getNextToken();
    }
    return found;
  }

  void expect(String word) {
    if (!accept(word)) {
      throw expected(WORD.matcher(word).matches() ? word : "'" + word + "'");
    }
  }

  boolean atEnd() {
    return parser.getToken(1).kind == EOF || at(";");
  }

  boolean atQuery() {
    int ahead = 1;
    while (parser.getToken(ahead).image.equals("(")) {
      ahead++;
    }
    String word = parser.getToken(ahead).image.toUpperCase(Locale.ROOT);
    return List.of("SELECT", "WITH", "VALUES").contains(word);
  }

  /** The token {@code distance} ahead, as typed. The next one is at 1. */
  Name peek(int distance) {
    Token token = parser.getToken(distance);
    return new Name(token.image, token.beginLine, token.beginColumn);
  }

  /** Reads an optional IF NOT EXISTS, given whether the statement said OR REPLACE. */
  Command.IfPresent ifPresent(boolean replace) {
    Name clause = peek(1);
    if (!accept("IF", "NOT", "EXISTS")) {
      return replace ? Command.IfPresent.REPLACE : Command.IfPresent.FAIL;
    }
    if (replace) {
      throw clause.error(SqlState.SYNTAX_ERROR, "Write OR REPLACE or IF NOT EXISTS, not both");
    }
    return Command.IfPresent.KEEP;
  }

  /** Consumes an unquoted word, even a reserved one, if one is next. */
  Optional<Name> word() {
    Name next = peek(1);
    return WORD.matcher(next.text()).matches() && accept(next.text())
        ? Optional.of(next)
        : Optional.empty();
  }

  /** Consumes a {@code ?}, or a {@code $n} with the next parameter's number. */
  boolean acceptParameter() {
    boolean found = accept("?") || accept("$" + (parameters + 1));
    parameters += found ? 1 : 0;
    return found;
  }

  /** Consumes the next token, whatever it is. */
  String next() {
    return parser.getNextToken().image;
  }

  /** Consumes a literal in single quotes, if one is next, and returns its value. */
  Optional<String> text() {
    return parser.getToken(1).kind == QUOTED_STRING
        ? Optional.of(SqlParserUtil.parseString(next()))
        : Optional.empty();
  }

  String expectText(String what) {
    return text().orElseThrow(() -> expected(what + " in single quotes"));
  }

  /** Consumes a text, a number, TRUE or FALSE, if one is next. */
  Optional<String> constant() {
    if (at("TRUE") || at("FALSE")) {
      return Optional.of(next().toLowerCase(Locale.ROOT));
    }
    if (NUMBER.matcher(peek(at("-") ? 2 : 1).text()).matches()) {
      return Optional.of((accept("-") ? "-" : "") + next());
    }
    return text();
  }

  Name name() {
    Name next = peek(1);
    try {
      return new Name(parser.Identifier(), next.line(), next.column());
    } catch (ParseException e) {
      boolean reserved = WORD.matcher(next.text()).matches();
      throw expected(reserved ? "a name, and this word is one only in double quotes" : "a name");
    }
  }

  QualifiedName qualifiedName() {
    Name first = name();
    return accept(".")
        ? new QualifiedName(Optional.of(first), name())
        : new QualifiedName(Optional.empty(), first);
  }

  Type type() throws ParseException {
    return parser.ColumnType();
  }

  Query query() throws ParseException {
    if (!atQuery()) {
      throw expected("a query");
    }
    return Query.of(parser.QueryExpression());
  }

  /** Consumes a WHERE clause, if one is next. */
  Optional<TargetRows.Value> where() throws ParseException {
    return accept("WHERE") ? Optional.of(value()) : Optional.empty();
  }

  TargetRows.Value value() throws ParseException {
    return new TargetRows.Value(parser.ValueExpression());
  }

  /** One or more parts, between commas. */
  <T> List<T> commaSeparated(Part<T> part) throws ParseException {
    List<T> parts = new ArrayList<>();
    do {
      parts.add(part.read());
    } while (accept(","));
    return List.copyOf(parts);
  }

  /** One or more parts, between commas and within parentheses. */
  <T> List<T> list(Part<T> part) throws ParseException {
    expect("(");
    List<T> parts = commaSeparated(part);
    if (!accept(")")) {
      throw expected("',' or ')'");
    }
    return parts;
  }

  /**
   * Options in parentheses, by lower-case name; a bare {@code header} is true. A stray quote can
   * make any word here part of a password, so no error repeats what it found.
   */
  Map<String, String> options() {
    expect("(");
    Map<String, String> options = new LinkedHashMap<>();
    do {
      Name option = word().orElseThrow(() -> expectedWithoutEcho("an option's name"));
      if (options.put(option.key(), optionValue(option)) != null) {
        throw option.error(SqlState.SYNTAX_ERROR, "The option '" + option.text() + "' is repeated");
      }
    } while (accept(","));
    if (!accept(")")) {
      throw expectedWithoutEcho("',' or ')'");
    }
    return options;
  }

  private String optionValue(Name option) {
    if (option.is("header") && (at(",") || at(")"))) {
      return "true";
    }
    if (!accept("=>")) {
      accept("=");
    }
    return constant()
        .or(() -> option.is("format") ? word().map(Name::text) : Optional.empty())
        .orElseThrow(() -> expectedWithoutEcho("a value in single quotes"));
  }

  /**
   * The text from after the last consumed token to the end, without trailing comments and
   * semicolons.
   */
  String remainingText() {
    Token last = parser.getToken(0);
    int line = 1;
    int lineStart = 0;
    for (int at = 0; line < last.endLine; at++) {
      line += Lexeme.lineBreaks(sql, at, at + 1);
      lineStart = at + 1;
    }
    int start = lineStart + last.endColumn;
    int end = start;
    for (Lexeme lexeme : Lexeme.all(sql)) {
      boolean hint = sql.startsWith("/*+", lexeme.start());
      if (hint || !(lexeme.isBlank() || lexeme.kind() == Lexeme.Kind.SEMICOLON)) {
        end = lexeme.end();
      }
    }
    return sql.substring(start, end).strip();
  }

  void refuseParameters(String what) {
    Matcher parameter = PARAMETER.matcher(sql).useTransparentBounds(true);
    for (Lexeme lexeme : Lexeme.all(sql)) {
      if (lexeme.kind() == Lexeme.Kind.SYMBOL
          && parameter.region(lexeme.start(), sql.length()).lookingAt()) {
        throw lexeme
            .asName(sql)
            .error(SqlState.INVALID_STATEMENT, what + " cannot have parameters");
      }
    }
  }

  /** Runs one of the generated parser's productions. */
  <T> T read(Parser.Production<T> production) throws ParseException {
    return production.parse(parser);
  }

  CuboidException expected(String what) {
    return parser.getToken(1).kind == QUOTED_STRING
        ? expectedWithoutEcho(what)
        : Parser.unexpected(parser.getToken(1), what);
  }

  /** A syntax error that does not repeat what it found, which may be a secret. */
  CuboidException expectedWithoutEcho(String what) {
    return peek(1).error(SqlState.SYNTAX_ERROR, "Syntax error; expected " + what);
  }

  /**
   * Reports valid SQL that Cuboid lacks, if the next words are one of {@code phrases}. The message
   * names it after {@code lead}.
   */
  void refuseUnsupported(String lead, List<String> phrases) {
    for (String phrase : phrases) {
      if (at(phrase.split(" ", -1))) {
        String feature = (lead + " " + phrase).strip();
        throw peek(1).error(SqlState.NOT_SUPPORTED, feature + " is not supported yet");
      }
    }
  }
}
