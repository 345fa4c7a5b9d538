package io.cuboid.tck.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README or a page of the manual, or a part of one. */
public record ManualPage(Path file, String text) {
  static final Path ROOT = Path.of("..");

  private static final Pattern CSV_FILE =
      Pattern.compile("(?s)`(\\w+\\.csv)`:\\s+```csv\n(.*?)```");
  private static final Pattern BLOCK_AND_OUTPUT =
      Pattern.compile(
          "(?m)^```(sql|java|console)\n((?s:.*?))^```\n+(?:```text\n((?s:.*?))^```|((?:\\|.*\n)*))");

  /**
   * A block of code that can be run.
   *
   * @param output what the page shows it to give, or empty
   */
  public record Example(String language, String code, String output) {}

  public static List<ManualPage> all() throws IOException {
    try (Stream<Path> manual = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), manual.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .map(ManualPage::read)
          .toList();
    }
  }

  public static ManualPage named(String name) {
    return read(ROOT.resolve("docs").resolve(name));
  }

  static ManualPage read(Path file) {
    try {
      return new ManualPage(file, Files.readString(file).replace("\r", ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String name() {
    return file.getFileName().toString();
  }

  /** What precedes the first section. */
  ManualPage opening() {
    return new ManualPage(file, text.split("(?m)^## ", 2)[0]);
  }

  ManualPage from(String heading) {
    return new ManualPage(file, text.substring(text.indexOf(heading)));
  }

  /** Java counts only if it is a {@code try} statement, and so is a whole program's body. */
  public List<Example> examples() {
    return BLOCK_AND_OUTPUT
        .matcher(text)
        .results()
        .map(ManualPage::example)
        .filter(each -> !each.language().equals("java") || each.code().startsWith("try ("))
        .toList();
  }

  private static Example example(MatchResult block) {
    if (block.group(1).equals("console")) {
      String[] commandAndOutput = block.group(2).split("\n", 2);
      return new Example("console", commandAndOutput[0], commandAndOutput[1]);
    }
    return new Example(
        block.group(1), block.group(2), Objects.requireNonNullElse(block.group(3), block.group(4)));
  }

  /** Saves the CSV files that the page tells its reader to save. */
  public void saveFiles(Path folder) throws IOException {
    for (MatchResult csv : CSV_FILE.matcher(text).results().toList()) {
      Files.writeString(folder.resolve(csv.group(1)), csv.group(2));
    }
  }

  @Override
  public String toString() {
    return name();
  }
}
