package io.cuboid.server.postgres;

import io.cuboid.server.postgres.statement.PgStatement;
import io.cuboid.server.postgres.type.PgParameter;
import io.cuboid.server.postgres.type.PgType;
import io.cuboid.server.postgres.type.RowFormat;
import io.cuboid.server.postgres.wire.MessageWriter;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement that a client keeps for later, and what the client has been told of its result. */
final class PgPreparedStatement {
  private final PgStatement statement;
  private final List<PgParameter> parameters;
  private @Nullable List<Column> described;

  PgPreparedStatement(PgStatement statement, List<PgParameter> parameters) {
    this.statement = statement;
    this.parameters = parameters;
  }

  PgStatement statement() {
    return statement;
  }

  List<PgParameter> parameters() {
    return parameters;
  }

  /** Clients remember a description, and read later results by it. */
  Optional<List<Column>> described() {
    return Optional.ofNullable(described);
  }

  void markDescribed(RowFormat format, MessageWriter out) {
    described = format.columns();
    format.describe(out, hasFixedScales());
  }

  /** The digits of a decimal argument decide the scale of what is computed from it, in each run. */
  boolean hasFixedScales() {
    return parameters.stream().noneMatch(parameter -> parameter.oid() == PgType.NUMERIC.oid());
  }

  void describe(MessageWriter out) {
    List<Column> columns =
        statement.columns(parameters.stream().map(PgParameter::missing).toList());
    if (columns.isEmpty() && statement.returnsRows()) {
      throw SqlState.NOT_SUPPORTED.error(
          "The columns of this statement are known only once it runs. Write its arguments"
              + " as literals, or use the simple query protocol");
    }
    out.begin('t').int16(parameters.size());
    parameters.forEach(parameter -> out.int32(parameter.oid()));
    out.end();
    if (columns.isEmpty()) {
      out.begin('n').end();
    } else {
      markDescribed(RowFormat.of(columns, List.of()), out);
    }
  }
}
