package io.cuboid.database.session;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The properties of one connection, checked.
 *
 * @param user empty if none was given
 * @param memoryLimit in bytes
 */
public record Settings(
    String user,
    String password,
    int threads,
    long memoryLimit,
    Path tempDirectory,
    boolean readOnly,
    boolean create) {
  public static final int MAX_THREADS = 1024;

  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?)\\s*(?:([KMGT])(?:I?B)?|B)?");

  /** A connection property, with its description for {@code getPropertyInfo}. */
  public enum Property {
    USER("The name to log in with."),
    PASSWORD("The password to log in with."),
    THREADS("How many threads a query may use. Default: one for each core."),
    MEMORY_LIMIT("The memory that queries share before they spill: 512MB. Default: half the heap."),
    TEMP_DIRECTORY("Where queries spill. Default: the system's temporary folder."),
    READ_ONLY("Refuse every write. Default: false.", "true", "false"),
    CREATE("Make the folder if it does not exist. Default: false.", "true", "false");

    private final String description;
    private final String choices;

    Property(String description, String... choices) {
      this.description = description;
      this.choices = String.join(",", choices);
    }

    /** The name as users type it. */
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    public String description() {
      return description;
    }

    /** Every allowed value, or none if they cannot be listed. */
    public List<String> choices() {
      return choices.isEmpty() ? List.of() : List.of(choices.split(","));
    }

    static Optional<Property> named(String name) {
      return Arrays.stream(values()).filter(each -> each.key().equalsIgnoreCase(name)).findFirst();
    }
  }

  /**
   * Reads both places that properties come from. The URL wins, and only there is an unknown name an
   * error, because tools add properties of their own.
   */
  public static Settings of(Map<String, String> inUrl, Map<String, String> inProperties) {
    Map<Property, String> given = new EnumMap<>(Property.class);
    inProperties.forEach(
        (name, value) ->
            Property.named(name)
                // A tool's form sends the fields that were left blank too.
                .filter(property -> !value.isBlank())
                .ifPresent(property -> given.put(property, value)));
    inUrl.forEach(
        (name, value) -> given.put(Property.named(name).orElseThrow(() -> unknown(name)), value));
    String threads = given.get(Property.THREADS);
    String memoryLimit = given.get(Property.MEMORY_LIMIT);
    Runtime runtime = Runtime.getRuntime();
    return new Settings(
        given.getOrDefault(Property.USER, ""),
        given.getOrDefault(Property.PASSWORD, ""),
        threads == null ? runtime.availableProcessors() : count("threads", threads, MAX_THREADS),
        memoryLimit == null ? runtime.maxMemory() / 2 : bytes(memoryLimit),
        directory(
            given.getOrDefault(Property.TEMP_DIRECTORY, System.getProperty("java.io.tmpdir"))),
        flag("read_only", given.getOrDefault(Property.READ_ONLY, "false")),
        flag("create", given.getOrDefault(Property.CREATE, "false")));
  }

  /** Without the password. */
  @Override
  public String toString() {
    return "Settings of '" + user + "'";
  }

  private static CuboidException unknown(String name) {
    List<String> known = Arrays.stream(Property.values()).map(Property::key).toList();
    return SqlState.BAD_ARGUMENT.error(
        "The URL has a property '%s', which is none of %s%s"
            .formatted(name, known, Names.suggestion(name, known)));
  }

  public static int count(String name, String text, int most) {
    String digits = text.strip();
    long count = digits.matches("\\d{1,18}") ? Long.parseLong(digits) : 0;
    if (count < 1 || count > most) {
      throw refusal(name, "a whole number from 1 to " + most, text);
    }
    return (int) count;
  }

  public static boolean flag(String name, String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "on" -> true;
      case "false", "off" -> false;
      default -> throw refusal(name, "true or false", text);
    };
  }

  private static long bytes(String text) {
    Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
      BigDecimal bytes = new BigDecimal(size.group(1)).multiply(new BigDecimal(1L << (10 * power)));
      if (bytes.compareTo(BigDecimal.ONE) >= 0) {
        return bytes.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
      }
    }
    throw refusal("memory_limit", "a size such as 512MB or 2GB", text);
  }

  private static Path directory(String text) {
    try {
      return Path.of(text).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw refusal("temp_directory", "a folder's path", text);
    }
  }

  private static CuboidException refusal(String name, String expected, String text) {
    return SqlState.BAD_ARGUMENT.error(name + " must be " + expected + ", not '" + text + "'");
  }
}
