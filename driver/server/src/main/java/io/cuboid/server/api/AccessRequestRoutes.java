package io.cuboid.server.api;

import java.util.Map;

/** The routes by which users ask for restricted columns, and admins answer them. */
final class AccessRequestRoutes {
  private AccessRequestRoutes() {}

  static Object list(ApiCall call) {
    return Map.of(
        "requests",
        call.records("SELECT * FROM system.access_requests ORDER BY state <> 'pending', id DESC"));
  }

  static Object ask(ApiCall call) {
    RequestBody body = call.body();
    return call.records(
            "CALL request_access(?, ?, ?)",
            body.text("table"),
            body.text("column"),
            body.text("reason"))
        .get(0);
  }

  static Object approve(ApiCall call) {
    return call.records("CALL approve_access(?)", call.body().text("id")).get(0);
  }

  static Object reject(ApiCall call) {
    return call.records(
            "CALL reject_access(?, ?)", call.body().text("id"), call.body().text("reason"))
        .get(0);
  }
}
