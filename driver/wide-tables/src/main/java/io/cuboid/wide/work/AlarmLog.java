package io.cuboid.wide.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.columnar.FileModes;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.http.HttpClient;
import io.cuboid.http.HttpRequest;
import io.cuboid.http.HttpResponse;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.source.EnvironmentVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The log of alarms: a file of JSON lines outside of any commit, which is rotated once. */
public record AlarmLog(Path folder) {
  private static final long MAX_BYTES = 1 << 20;
  private static final int MAX_MESSAGE = 4_000;
  private static final int WEBHOOK_TRIES = 3;
  private static final Duration WEBHOOK_TIMEOUT = Duration.ofSeconds(5);

  /** {@code at} is in milliseconds since 1970. */
  public record Alarm(long at, String table, String kind, String message) {}

  /** The oldest first. */
  public List<Alarm> all() {
    List<Alarm> alarms = new ArrayList<>();
    for (Path file : List.of(file(".old"), file(""))) {
      try {
        if (Files.exists(file)) {
          new String(Files.readAllBytes(file), UTF_8)
              .lines()
              .forEach(line -> RecordJson.read(line, Alarm.class).ifPresent(alarms::add));
        }
      } catch (IOException e) {
        throw StoreFormat.failure("read", file, e);
      }
    }
    return alarms;
  }

  /**
   * Records an alarm and posts it to the webhook, if there is one. A webhook that fails is recorded
   * too.
   */
  void raise(String table, String kind, String message, String webhook, Cancellation cancellation) {
    Alarm alarm =
        new Alarm(
            System.currentTimeMillis(),
            table,
            kind,
            message.substring(0, Math.min(message.length(), MAX_MESSAGE)));
    record(alarm);
    String failure = "";
    for (int attempt = 0;
        attempt < WEBHOOK_TRIES && !webhook.isEmpty() && !cancellation.isCancelled();
        attempt++) {
      failure = deliver(alarm, webhook, cancellation);
      if (failure.isEmpty()) {
        return;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200L << attempt));
    }
    if (!failure.isEmpty()) {
      record(
          new Alarm(
              System.currentTimeMillis(),
              table,
              "webhook",
              "The webhook was not told: " + failure));
    }
  }

  private static String deliver(Alarm alarm, String webhook, Cancellation cancellation) {
    Map<String, String> body =
        Map.of(
            "at",
            Instant.ofEpochMilli(alarm.at).toString(),
            "table",
            alarm.table,
            "kind",
            alarm.kind,
            "message",
            alarm.message,
            "text",
            "Cuboid, wide table " + alarm.table + ": " + alarm.message);
    try {
      HttpRequest request =
          new HttpRequest("POST", "", RecordJson.write(body).getBytes(UTF_8), WEBHOOK_TIMEOUT);
      HttpResponse<byte[]> reply =
          HttpClient.sendOnce(EnvironmentVariables.fill(webhook, "It"), request, cancellation);
      return reply.succeeded() ? "" : "it answered HTTP " + reply.status();
    } catch (IOException | CuboidException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private void record(Alarm alarm) {
    try {
      if (Files.exists(file("")) && Files.size(file("")) > MAX_BYTES) {
        Files.move(file(""), file(".old"), StandardCopyOption.REPLACE_EXISTING);
      }
      // The break comes first, so that a line that a crash cut short spoils no other.
      Files.writeString(
          FileModes.createFile(file("")),
          "\n" + RecordJson.write(alarm),
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      // A full disk must not keep the webhook from being called.
    }
  }

  private Path file(String suffix) {
    return folder.resolve("alarms" + suffix + ".jsonl");
  }
}
