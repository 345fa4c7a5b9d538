package io.cuboid.wide.tree;

import io.cuboid.spi.type.Names;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * What a definition's OPTIONS say.
 *
 * @param webhook as typed, or empty
 * @param savepoints a folder of the Flink cluster, or empty for the one that it is set up with
 */
public record WideTableOptions(Duration poll, Duration maxLag, String webhook, String savepoints) {
  private static final List<String> NAMES =
      List.of("poll_seconds", "max_lag_seconds", "webhook", "savepoints");
  private static final Pattern WEBHOOK =
      Pattern.compile("https?://[^\\s@/]+(/\\S*)?|\\$\\{\\w+}\\S*");

  /** A bad value is reported to {@code problems}, and then counts as not given. */
  public static WideTableOptions of(Map<String, String> typed, Consumer<String> problems) {
    typed.keySet().stream()
        .filter(name -> !NAMES.contains(name))
        .forEach(
            name ->
                problems.accept(
                    "It has no option '"
                        + name
                        + "' among "
                        + NAMES
                        + Names.suggestion(name, NAMES)));
    String webhook = typed.getOrDefault("webhook", "");
    if (!webhook.isEmpty() && !WEBHOOK.matcher(webhook).matches()) {
      problems.accept("Its webhook must be a URL like 'https://host/path'");
    }
    return new WideTableOptions(
        seconds(typed, "poll_seconds", problems),
        seconds(typed, "max_lag_seconds", problems),
        webhook,
        typed.getOrDefault("savepoints", ""));
  }

  private static Duration seconds(
      Map<String, String> typed, String name, Consumer<String> problems) {
    String text = typed.getOrDefault(name, "60");
    if (text.matches("[1-9][0-9]{0,6}")) {
      return Duration.ofSeconds(Long.parseLong(text));
    }
    problems.accept(
        "Its " + name + " must be a whole number from 1 to 9999999, not '" + text + "'");
    return Duration.ofMinutes(1);
  }
}
