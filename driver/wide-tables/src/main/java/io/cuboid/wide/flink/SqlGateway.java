package io.cuboid.wide.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.cuboid.http.HttpClient;
import io.cuboid.http.HttpRequest;
import io.cuboid.http.HttpResponse;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.remote.Timeouts;
import io.cuboid.wide.work.RecordJson;
import io.cuboid.wide.work.WideTableWorker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One session of Flink's SQL Gateway. An error of SQLState class 08 is transient. */
final class SqlGateway implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final Duration LONGEST_STATEMENT = Duration.ofMinutes(15);
  private static final Duration BETWEEN_POLLS = Duration.ofMillis(50);
  private static final Set<Integer> BUSY = Set.of(429, 502, 503, 504);
  private static final Set<String> ENDED = Set.of("FINISHED", "CANCELED", "FAILED");
  private static final Pattern CAUSE =
      Pattern.compile("(?m)^(?:Caused by: )?[\\w.$]+(?:Exception|Error): .*");
  private static final Pattern MAY_PASS =
      Pattern.compile(
          "ConnectException|TimeoutException|Connection refused|Session '.*' does not exist");
  private static final Pattern PASSWORD = Pattern.compile("('password' = ')((?:[^']++|'')++)");

  private final String url;
  private final Cancellation cancellation;
  private final String session;
  private final Set<String> secrets = new HashSet<>();

  SqlGateway(String url, Cancellation cancellation) {
    this.url = url;
    this.cancellation = cancellation;
    session =
        "/v2/sessions/" + call("POST", "/v2/sessions", Map.of()).path("sessionHandle").asText();
  }

  /** Runs a statement, and returns its rows. */
  List<List<String>> execute(String sql) {
    PASSWORD
        .matcher(sql)
        .results()
        .forEach(password -> secrets.add(password.group(2).replace("''", "'")));
    String operation =
        call("POST", session + "/statements", Map.of("statement", sql))
            .path("operationHandle")
            .asText();
    List<List<String>> rows = new ArrayList<>();
    long deadline = System.nanoTime() + LONGEST_STATEMENT.toNanos();
    for (int page = 0; System.nanoTime() - deadline < 0; ) {
      JsonNode reply = call("GET", session + "/operations/" + operation + "/result/" + page, null);
      reply
          .at("/results/data")
          .forEach(
              row -> rows.add(row.path("fields").valueStream().map(JsonNode::asText).toList()));
      switch (reply.path("resultType").asText()) {
        case "NOT_READY" -> WideTableWorker.sleep(BETWEEN_POLLS, cancellation);
        case "PAYLOAD" -> page++;
        default -> {
          call("DELETE", session + "/operations/" + operation + "/close", null);
          return rows;
        }
      }
    }
    throw SqlState.SOURCE_FAILED.error(
        "Flink has not finished a statement in " + LONGEST_STATEMENT.toMinutes() + " minutes");
  }

  /** The state of each job of a name, by its id. */
  Map<String, String> jobs(String name) {
    return execute("SHOW JOBS").stream()
        .filter(job -> job.get(1).equals(name))
        .collect(Collectors.toMap(job -> job.get(0), job -> job.get(2), (one, other) -> one));
  }

  static boolean hasEnded(String state) {
    return ENDED.contains(state);
  }

  /** Returns once no job of a name runs, whether or not its id was ever stored. */
  void cancelAll(String name) {
    jobs(name)
        .forEach(
            (id, state) -> {
              if (!hasEnded(state)) {
                execute("STOP JOB " + FlinkExpressions.text(id));
              }
            });
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (!jobs(name).values().stream().allMatch(SqlGateway::hasEnded)) {
      if (System.nanoTime() - deadline > 0) {
        throw SqlState.SOURCE_FAILED.error("Flink does not end the job " + name);
      }
      WideTableWorker.sleep(BETWEEN_POLLS, cancellation);
    }
  }

  @Override
  public void close() {
    try {
      HttpClient.sendOnce(
          url, new HttpRequest("DELETE", session, null, Timeouts.CLEANUP), new Cancellation());
    } catch (IOException e) {
      // The gateway expires the session by itself.
    }
  }

  private JsonNode call(String method, String path, @Nullable Object body) {
    cancellation.check();
    byte[] sent = body == null ? null : RecordJson.write(body).getBytes(UTF_8);
    HttpResponse<byte[]> reply;
    try {
      reply = HttpClient.sendOnce(url, new HttpRequest(method, path, sent, TIMEOUT), cancellation);
    } catch (IOException e) {
      cancellation.check();
      throw SqlState.SOURCE_UNREACHABLE.error(
          "Flink's gateway at " + url + " cannot be reached: " + e, e);
    }
    Optional<JsonNode> json =
        RecordJson.read(new String(reply.body(), UTF_8), JsonNode.class).filter(JsonNode::isObject);
    if (reply.succeeded()) {
      return json.orElseThrow(
          () -> SqlState.WRONG_STATE.error(url + " does not answer as a SQL Gateway of Flink"));
    }
    // In a long stack trace, the last cause is the informative one.
    String trace =
        json.stream()
            .flatMap(each -> each.path("errors").valueStream())
            .map(JsonNode::asText)
            .collect(Collectors.joining("\n"));
    String cause =
        CAUSE
            .matcher(trace)
            .results()
            .map(found -> found.group().replace("Caused by: ", ""))
            .reduce((earlier, later) -> later)
            .orElse("HTTP " + reply.status() + " " + trace.lines().findFirst().orElse(""));
    for (String secret : secrets) {
      cause = cause.replace(secret, "***");
    }
    throw (BUSY.contains(reply.status()) || MAY_PASS.matcher(cause).find()
            ? SqlState.SOURCE_FAILED
            : SqlState.WRONG_STATE)
        .error("Flink answered: " + cause.strip());
  }
}
