package io.cuboid.adapter.jdbc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A statement that the binlog holds as text, parsed just far enough to tell whether it changed
 * followed rows without logging them. In doubt, it counts as having done so.
 */
final class BinlogStatement {
  /** A comment, a literal, a quoted name, a word or a symbol. A versioned comment holds code. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)/\\*M?!\\d*+|\\*/|/\\*.*?\\*/|(?:#|--\\s)[^\\n]*+|'(?:[^'\\\\]++|\\\\.)*+'"
              + "|(?<token>`(?:[^`]++|``)*+`|\"(?:[^\"]++|\"\")*+\"|[\\w$\\x{80}-\\x{10FFFF}]++|\\S)");

  private static final Set<String> WRITES =
      Set.of("insert", "update", "delete", "replace", "load", "with", "select");
  private static final Set<String> BEFORE_A_TARGET =
      Set.of("low_priority", "high_priority", "delayed", "quick", "ignore", "into", "from");
  private static final Set<String> COLUMN_CHANGES = Set.of("drop", "change", "modify", "rename");
  private static final Set<String> BEFORE_A_NAME = Set.of("column", "if", "exists");
  private static final Pattern MOVES_ROWS =
      Pattern.compile(
          "^alter (online )?ignore | (drop|truncate|exchange|convert|discard|import) (partition|tablespace) | convert (to|table) | rename (?!column |index |key )"
              + "| reorganize partition .* values in | engine (= )?blackhole ");

  /**
   * Clauses under which rows change unlogged. The table's present definition cannot reveal them, as
   * they may have been undone since.
   */
  private static final Pattern HIDES_CHANGES =
      Pattern.compile(" on (delete|update) (cascade|set) | (add|with) system versioning ");

  private static final long NO_BACKSLASH_ESCAPES = 1 << 20;

  private final String database;

  /** As typed, with their quotes. */
  private final List<String> tokens = new ArrayList<>();

  /** Takes the body of a query event. */
  BinlogStatement(ByteBuffer body) {
    int databaseBytes = body.get(8) & 0xFF;
    ByteBuffer session = body.slice(13, body.getShort(11) & 0xFFFF).order(body.order());
    body.position(13 + session.limit());
    database = new String(RawEvent.take(body, databaseBytes), UTF_8);
    body.get();
    Matcher token = TOKEN.matcher(text(RawEvent.take(body, body.remaining()), session));
    while (token.find()) {
      if (token.group("token") != null) {
        tokens.add(token.group("token"));
      }
    }
    if (word(0).equals("set") && word(1).equals("statement")) {
      tokens.subList(0, words().indexOf("for") + 1).clear();
    }
  }

  /**
   * The statement's text, decoded by the SQL mode and charset that are among the first of the
   * event's session variables.
   */
  private static String text(byte[] typed, ByteBuffer session) {
    boolean escapes = true;
    int collation = 0;
    while (session.hasRemaining()) {
      switch (session.get()) {
        case 0, 3 -> session.getInt();
        case 1 -> escapes = (session.getLong() & NO_BACKSLASH_ESCAPES) == 0;
        case 6 -> RawEvent.take(session, session.get() & 0xFF);
        case 4 -> {
          collation = session.getShort();
          session.limit(0);
        }
        default -> session.limit(0);
      }
    }
    Charset charset =
        switch (collation) {
          case 5, 8, 15, 31, 47, 48, 49, 94 -> Charset.forName("windows-1252");
          case 24, 28, 86, 87, 248, 249, 250 -> Charset.forName("GB18030");
          default -> UTF_8;
        };
    String text = new String(typed, charset);
    return escapes ? text : text.replace("\\", "\\\\");
  }

  /** Whether the statement is just that one word. */
  boolean is(String only) {
    return tokens.size() == 1 && word(0).equals(only);
  }

  /** Whether it undoes, or leaves in doubt, rows that are logged already. */
  boolean undoesRows() {
    return word(0).equals("rollback") || (word(0).equals("xa") && word(1).equals("end"));
  }

  boolean alters(BinlogTable table) {
    return word(0).equals("alter") && namesAfterTable(table);
  }

  /**
   * What it did to a table that no rows event shows, as the rest of a sentence that starts with the
   * table.
   */
  Optional<String> unloggedChangeTo(BinlogTable table) {
    String first = word(0);
    boolean inserts = first.equals("insert") || first.equals("replace");
    boolean named =
        IntStream.range(1, tokens.size())
            .takeWhile(at -> !(inserts && word(at).equals("select")))
            .anyMatch(at -> names(table, at));
    if (named && WRITES.contains(first)) {
      return Optional.of("was written while binlog_format was not ROW");
    }
    if (WRITES.contains(first) && table.isIn(writtenDatabase())) {
      return Optional.of(
          "may have been written by a trigger, a view or a function of its database while binlog_format was not ROW");
    }
    if (named && first.equals("truncate")) {
      return Optional.of("was emptied by TRUNCATE");
    }
    if (removes(table, named)) {
      return Optional.of("was dropped, replaced or renamed");
    }
    if (!alters(table)) {
      return Optional.empty();
    }
    String text = String.join(" ", words()) + " ";
    if (HIDES_CHANGES.matcher(text).find()) {
      return Optional.of("was given a cascading foreign key or system versioning");
    }
    if (MOVES_ROWS.matcher(text).find()) {
      return Optional.of("was renamed or converted, or gained or lost rows by ALTER TABLE");
    }
    return Stream.concat(
            table.columns().stream().map(column -> column.column().name()).filter(this::changes),
            table.inputs().stream().filter(this::mayChange))
        .findFirst()
        .map(column -> "had its column '" + column + "' changed");
  }

  /** The database of the table that it writes, or of the function that it calls. */
  private String writtenDatabase() {
    int at = 1;
    while (BEFORE_A_TARGET.contains(word(at))) {
      at++;
    }
    return token(at + 1).equals(".") ? unquoted(token(at)) : database;
  }

  private boolean removes(BinlogTable table, boolean named) {
    boolean replaces = word(0).equals("create") && word(1).equals("or");
    if (!replaces && !word(0).equals("drop") && !word(0).equals("rename")) {
      return false;
    }
    int kind = replaces ? 3 : 1;
    if (word(kind).equals("database") || word(kind).equals("schema")) {
      return table.isIn(unquoted(token(nameAfter(kind))));
    }
    return word(kind).startsWith("table") && (replaces ? names(table, kind + 1) : named);
  }

  /** A new primary key may turn a column's NULLs into zeros. */
  private boolean changes(String column) {
    int key = words().lastIndexOf("primary");
    boolean addsKey = key > 0 && !word(key - 1).equals("drop");
    return IntStream.range(0, tokens.size())
        .filter(at -> COLUMN_CHANGES.contains(word(at)) || (addsKey && at > key))
        .anyMatch(at -> isColumn(nameAfter(at), column));
  }

  /** Also true if another column takes this name, since that one may have been retyped before. */
  private boolean mayChange(String column) {
    return changes(column)
        || ((words().contains("change") || words().contains("rename"))
            && IntStream.range(0, tokens.size()).anyMatch(at -> isColumn(at, column)));
  }

  private boolean isColumn(int at, String column) {
    String name = unquoted(token(at));
    return name.equalsIgnoreCase(column) || BinlogTable.mayBeGarbled(column, name);
  }

  /**
   * Whether it names the table as the one altered, or as the one that a partition is exchanged
   * with.
   */
  private boolean namesAfterTable(BinlogTable table) {
    return IntStream.range(0, tokens.size())
        .anyMatch(at -> word(at).equals("table") && names(table, nameAfter(at)));
  }

  private int nameAfter(int at) {
    return BEFORE_A_NAME.contains(word(at + 1)) ? nameAfter(at + 1) : at + 1;
  }

  private boolean names(BinlogTable table, int at) {
    return token(at + 1).equals(".")
        ? table.is(unquoted(token(at)), unquoted(token(at + 2)))
        : !token(at - 1).equals(".") && table.is(database, unquoted(token(at)));
  }

  private String token(int at) {
    return at < tokens.size() ? tokens.get(at) : "";
  }

  private String word(int at) {
    return token(at).toLowerCase(Locale.ROOT);
  }

  private List<String> words() {
    return IntStream.range(0, tokens.size()).mapToObj(this::word).toList();
  }

  private static String unquoted(String token) {
    if (token.length() < 2 || !(token.startsWith("`") || token.startsWith("\""))) {
      return token;
    }
    String quote = token.substring(0, 1);
    return token.substring(1, token.length() - 1).replace(quote + quote, quote);
  }
}
