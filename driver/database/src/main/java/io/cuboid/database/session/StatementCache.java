package io.cuboid.database.session;

import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.planner.statement.Command;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A session's latest prepared statements, by their text. It serves the clients that send the text
 * again with each run, or that prepare the same text over and over.
 */
final class StatementCache {
  private static final int MAX_STATEMENTS = 256;
  private static final int MAX_CHARACTERS = 200_000;

  private final Map<String, ParsedStatement> statements = new LinkedHashMap<>(16, 0.75f, true);
  private long characters;

  synchronized Optional<ParsedStatement> find(String text) {
    return Optional.ofNullable(statements.get(text));
  }

  /** Takes only queries and changes of rows. Others run once, and may hold a password. */
  synchronized void add(ParsedStatement statement) {
    Command command = statement.command();
    if ((command instanceof Command.Read || command instanceof Command.RowChange)
        && statements.put(statement.text(), statement) == null) {
      characters += statement.text().length();
    }
    Iterator<String> oldestFirst = statements.keySet().iterator();
    while (statements.size() > MAX_STATEMENTS
        || (characters > MAX_CHARACTERS && statements.size() > 1)) {
      characters -= oldestFirst.next().length();
      oldestFirst.remove();
    }
  }
}
