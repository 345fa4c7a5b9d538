package io.cuboid.server.api;

import com.fasterxml.jackson.databind.util.RawValue;
import io.cuboid.database.catalog.ReportVersion;
import io.cuboid.database.session.SqlQuoting;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes for saved reports, which are definitions of the database. */
final class ReportRoutes {
  private ReportRoutes() {}

  static Object list(ApiCall call) {
    return Map.of(
        "reports",
        call.records("SELECT name, owner, access FROM system.reports ORDER BY lower(name)"));
  }

  static Object get(ApiCall call) {
    String name = call.body().text("name");
    Map<String, @Nullable String> stored =
        call.records("SELECT * FROM system.reports WHERE lower(name) = lower(?)", name).stream()
            .findFirst()
            .orElseThrow(
                () ->
                    SqlState.UNKNOWN_OBJECT.error(
                        "There is no report '" + name + "' that is shared with you"));
    Map<String, @Nullable Object> report = new LinkedHashMap<>(stored);
    report.put("definition", new RawValue(stored.get("definition")));
    report.put(
        "grants",
        call.records(
            "SELECT grantee, privilege FROM system.grants WHERE table_schema = '$$reports' AND table_name = ?",
            Names.key(name)));
    return report;
  }

  /**
   * With a version, it replaces the report only if that is still its version. Without one, it
   * replaces nothing.
   */
  static Object save(ApiCall call) {
    RequestBody body = call.body().allowing("name", "definition", "version");
    String definition = body.document("definition");
    String head =
        body.has("version")
            ? "CREATE OR REPLACE "
                + report(call)
                + " IF VERSION "
                + SqlQuoting.text(body.text("version"))
            : "CREATE " + report(call);
    call.execute(head + " AS " + SqlQuoting.text(definition));
    return Map.of("version", ReportVersion.of(definition));
  }

  static Object drop(ApiCall call) {
    return call.execute("DROP " + report(call));
  }

  static Object share(ApiCall call) {
    RequestBody body = call.body().allowing("name", "with", "access");

    String grantee = SqlQuoting.name(body.text("with"));
    String on = " ON " + report(call);
    switch (body.text("access")) {
      case "view" -> {
        call.execute("GRANT SELECT" + on + " TO " + grantee);
        call.execute("REVOKE UPDATE" + on + " FROM " + grantee);
      }
      case "edit" -> call.execute("GRANT SELECT, UPDATE" + on + " TO " + grantee);
      case "none" -> call.execute("REVOKE SELECT, UPDATE" + on + " FROM " + grantee);
      default -> throw SqlState.BAD_ARGUMENT.error("'access' is view, edit or none");
    }
    return Map.of();
  }

  private static String report(ApiCall call) {
    return "REPORT " + SqlQuoting.name(call.body().text("name"));
  }
}
