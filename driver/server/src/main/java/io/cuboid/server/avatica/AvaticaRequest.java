package io.cuboid.server.avatica;

import com.fasterxml.jackson.annotation.JsonAlias;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.jdbc.wire.TypedValue;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Any of Avatica's requests, with the fields that the server reads. The last four are Cuboid's
 * additions.
 *
 * @param parameterValues a list of arguments for a batch, and otherwise of single ones, each of
 *     which is then read as a list of one
 * @param maxRowCount a limit on the result, but in {@code execute} the size of its first frame
 */
record AvaticaRequest(
    @Nullable String request,
    @Nullable String connectionId,
    @Nullable Map<String, @Nullable String> info,
    @Nullable Properties connProps,
    @Nullable Integer statementId,
    @Nullable Handle statementHandle,
    @Nullable String sql,
    @Nullable List<@Nullable String> sqlCommands,
    @Nullable List<@Nullable List<@Nullable TypedValue>> parameterValues,
    @JsonAlias("maxRowsTotal") long maxRowCount,
    @JsonAlias("fetchMaxRowCount") int maxRowsInFirstFrame,
    long offset,
    @Nullable String catalog,
    @Nullable String schemaPattern,
    @Nullable String tableNamePattern,
    @Nullable String columnNamePattern,
    @Nullable List<String> typeList,
    int extensions,
    @Nullable ExpectedResult expected,
    @Nullable Map<String, @Nullable String> sessionValues,
    boolean endRequest) {

  record Properties(
      @Nullable Boolean autoCommit,
      @Nullable Boolean readOnly,
      int transactionIsolation,
      @Nullable String schema) {}

  record Handle(@Nullable String connectionId, int id) {}

  static <T> T required(String name, @Nullable T field) {
    if (field == null) {
      throw SqlState.BAD_ARGUMENT.error("The request has no " + name);
    }
    return field;
  }

  /** An {@code execute} names its connection only in its handle. */
  String connection() {
    return required(
        "connectionId",
        connectionId == null && statementHandle != null
            ? statementHandle.connectionId()
            : connectionId);
  }

  int statement() {
    return statementHandle != null ? statementHandle.id() : required("statementId", statementId);
  }

  String login(String name) {
    return info == null ? "" : Objects.requireNonNullElse(info.get(name), "");
  }

  /** Avatica writes "no limit" as -1. */
  long maxRows() {
    return Math.max(0, maxRowCount);
  }

  List<Expr.Literal> arguments() {
    return batch().stream().flatMap(List::stream).toList();
  }

  List<List<Expr.Literal>> batch() {
    return parameterValues == null
        ? List.of()
        : parameterValues.stream()
            .map(values -> bound(values).stream().map(value -> bound(value).toLiteral()).toList())
            .toList();
  }

  private static <T> T bound(@Nullable T value) {
    if (value == null) {
      throw SqlState.UNBOUND_PARAMETER.error("A parameter has no value");
    }
    return value;
  }
}
