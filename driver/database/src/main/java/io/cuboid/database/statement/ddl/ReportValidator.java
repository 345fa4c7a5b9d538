package io.cuboid.database.statement.ddl;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.cuboid.database.catalog.ReportVersion;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.SqlState;
import java.util.Optional;

/** What a report must meet to be saved. Its tables are looked up only when someone views it. */
record ReportValidator(ObjectReference target, ObjectDefinition.Report report) {
  private static final int MAX_CHARACTERS = 200_000;
  private static final ObjectReader JSON =
      new ObjectMapper().reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** Under the write lock, so that of two who save the same version only one succeeds. */
  void run() {
    if (report.json().length() > MAX_CHARACTERS) {
      throw target.error(
          SqlState.LIMIT_EXCEEDED, "A report has at most " + MAX_CHARACTERS + " characters");
    }
    try {
      if (!JSON.readTree(report.json()).isObject()) {
        throw target.error(SqlState.INVALID_STATEMENT, "A report is a JSON object");
      }
    } catch (JsonProcessingException e) {
      throw target.error(
          SqlState.INVALID_STATEMENT, "The report is not JSON: " + e.getOriginalMessage());
    }
    Optional<String> current =
        target
            .catalog()
            .definitions()
            .definition(ObjectKind.REPORT, target.name())
            .map(stored -> ReportVersion.of(((ObjectDefinition.Report) stored).json()));
    if (report.replacing().isPresent() && !report.replacing().equals(current)) {
      throw target.error(
          SqlState.WRONG_STATE,
          "The report '%s' has been %s since that version"
              .formatted(target.name(), current.isPresent() ? "changed" : "dropped"));
    }
  }
}
