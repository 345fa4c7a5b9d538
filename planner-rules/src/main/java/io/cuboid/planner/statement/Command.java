package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Parser;
import io.cuboid.planner.parser.Query;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One parsed statement. The interface that a record implements says how the database runs it. */
public sealed interface Command {
  static Command parse(String sql) {
    TokenStream.refuseUnclosed(sql);
    return Parser.parse(sql, parser -> new CommandParser(new TokenStream(parser, sql)).command());
  }

  /** A statement that returns rows and changes nothing. */
  sealed interface Read extends Command {}

  /** A statement that changes the database. */
  sealed interface Write extends Command
      permits AccessChange,
          Alter,
          Create,
          Drop,
          Optimize,
          RefreshRollup,
          ResetOptions,
          RowChange,
          SetDatabase,
          SetOptions {}

  /** A write that adds or deletes rows of one table. */
  sealed interface RowChange extends Write {
    QualifiedName table();
  }

  /** A statement that returns no rows and is not itself one commit. */
  sealed interface Action extends Command permits Backup, Copy, RefreshSource, WideCommand {}

  /** A statement that changes only the session. */
  sealed interface Assignment extends Command {}

  /** A read that the planner plans, and that EXPLAIN can therefore show. */
  sealed interface Planned extends Read {}

  /** A SELECT, VALUES or WITH. */
  record Select(Query query) implements Planned {}

  /** {@code CALL}, {@code EXEC} or JDBC's {@code {call}}. An empty argument is a {@code ?}. */
  record Call(Name procedure, List<Optional<String>> arguments) implements Planned {}

  /** {@code EXPLAIN [ANALYZE]}. */
  record Explain(Planned subject, boolean analyze) implements Read {}

  /** {@code EXPLAIN WIDE TABLE}. */
  record ExplainWide(QualifiedName table) implements Read {}

  /** {@code VERIFY}. */
  record Verify(Planned subject) implements Read {}

  /** {@code CHECK TABLE}. */
  record Check(QualifiedName table) implements Read {}

  /** {@code REFRESH SOURCE}. */
  record RefreshSource(QualifiedName name) implements Action {}

  /** {@code BACKUP TO ... [WITH SECRETS]}. */
  record Backup(String folder, boolean withSecrets) implements Action {}

  /** {@code COPY ... TO}, with its options by lower-case name. */
  record Copy(Query rows, String file, Map<String, String> options) implements Action {}

  /** {@code DESCRIBE} of a table or view. */
  record DescribeTable(QualifiedName table) implements Read {}

  /** {@code DESCRIBE} of a query. */
  record DescribeQuery(Query query) implements Read {}

  /** {@code SHOW SCHEMAS}. */
  record ShowSchemas() implements Read {}

  /** {@code SHOW TABLES [FROM schema]}. */
  record ShowTables(Optional<Name> schema) implements Read {}

  /** {@code SHOW CREATE}. */
  record ShowCreate(ObjectKind kind, QualifiedName name) implements Read {}

  /** {@code SHOW CREATE USER}, {@code ROLE} or {@code POLICY}. */
  record ShowAccess(AccessChange.Named named) implements Read {}

  /** {@code CREATE}, of any kind of object. */
  record Create(QualifiedName name, ObjectDefinition definition, IfPresent ifPresent)
      implements Write {}

  /** What {@code CREATE} does when the name is taken. */
  enum IfPresent {
    FAIL,
    REPLACE,
    KEEP
  }

  /** {@code DROP}, of any kind of object. */
  record Drop(ObjectKind kind, QualifiedName name, boolean ifExists, boolean cascade)
      implements Write {}

  /** {@code REFRESH ROLLUP}, of the rows that its WHERE chooses. */
  record RefreshRollup(TargetRows rows) implements Write {}

  /** {@code INSERT}. Without a list of columns it fills them all. */
  record Insert(QualifiedName table, List<Name> columns, ReplaceClause replacing, Query rows)
      implements RowChange {}

  /** {@code DELETE}. */
  record Delete(TargetRows rows) implements RowChange {
    @Override
    public QualifiedName table() {
      return rows.table();
    }
  }

  /** {@code UPDATE}, with one value for each column. */
  record Update(TargetRows rows, List<Name> columns, List<TargetRows.Value> values)
      implements RowChange {
    @Override
    public QualifiedName table() {
      return rows.table();
    }
  }

  /** {@code ALTER TABLE}. */
  record Alter(QualifiedName table, TableChange change) implements Write {}

  /** {@code ALTER TABLE ... SET OPTIONS}, with the options by lower-case name. */
  record SetOptions(QualifiedName table, Map<String, String> options) implements Write {
    /** The text that parses to this again. */
    public String sql() {
      return "ALTER TABLE " + table.quoted() + " SET OPTIONS (" + list() + ")";
    }

    /** The options as they stand between the parentheses. */
    public String list() {
      return Quoting.options(options);
    }
  }

  /** {@code ALTER TABLE ... RESET OPTIONS}. Without a list it resets them all. */
  record ResetOptions(QualifiedName table, List<Name> options) implements Write {}

  /** {@code OPTIMIZE TABLE}. */
  record Optimize(QualifiedName table) implements Write {}

  /** {@code SET DATABASE}. */
  record SetDatabase(Name setting, String value) implements Write {
    /** The text that parses to this again. */
    public String sql() {
      return "SET DATABASE " + setting.text() + " = " + Quoting.text(value);
    }
  }

  /** {@code SET}. */
  record SetSetting(Name setting, String value) implements Assignment {}

  /** {@code SET SESSION}, or {@code SET LOCAL}, which lasts until the transaction ends. */
  record SetSessionValue(Name name, Optional<String> value, boolean local) implements Assignment {}

  /** {@code RESET} of a setting or a session value, or without a name {@code RESET ALL}. */
  record Reset(Optional<Name> name) implements Assignment {}

  /** {@code SET VARIABLE}. */
  record SetVariable(Name variable, String value) implements Assignment {}
}
