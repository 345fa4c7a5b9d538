package io.cuboid.jdbc.remote;

import com.fasterxml.jackson.annotation.JsonAlias;
import io.cuboid.jdbc.wire.Frame;
import io.cuboid.jdbc.wire.StatementSignature;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Any reply of a server, with the fields that this client reads. Those from {@code warnings} on are
 * Cuboid's additions, as are the {@code updateCounts} of a failure.
 */
record AvaticaResponse(
    @Nullable String response,
    int statementId,
    @Nullable AvaticaResponse statement,
    @Nullable List<AvaticaResponse> results,
    @Nullable StatementSignature signature,
    @JsonAlias("firstFrame") @Nullable Frame frame,
    long updateCount,
    @Nullable List<Long> updateCounts,
    @Nullable Properties connProps,
    @Nullable String sqlState,
    @Nullable String errorMessage,
    @Nullable List<String> warnings,
    @Nullable String timeZone,
    @Nullable String user,
    @Nullable String version,
    long leaseMillis,
    boolean trusted) {

  record Properties(boolean autoCommit, boolean readOnly) {}

  /** A field that this kind of reply must have. */
  static <T> T present(@Nullable T field) {
    if (field == null) {
      throw SqlState.SOURCE_FAILED.error("The server's reply is not that of a Cuboid server");
    }
    return field;
  }

  List<String> allWarnings() {
    return Objects.requireNonNullElse(warnings, List.of());
  }

  boolean hasState(SqlState state) {
    return state.code().equals(sqlState);
  }

  /** Returns this, or throws the failure that it reports. */
  AvaticaResponse orThrow() {
    if ("error".equals(response)) {
      throw failure();
    }
    return this;
  }

  /** A newer server may send a state that this build lacks, which then counts as its class. */
  private CuboidException failure() {
    String code = present(sqlState);
    return Stream.concat(
            Stream.of(SqlState.values()).filter(this::hasState),
            Stream.of(SqlState.values()).filter(state -> code.regionMatches(0, state.code(), 0, 2)))
        .findFirst()
        .orElse(SqlState.INTERNAL_ERROR)
        .error(present(errorMessage));
  }
}
