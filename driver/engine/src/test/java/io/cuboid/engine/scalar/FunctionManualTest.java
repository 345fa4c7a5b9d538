package io.cuboid.engine.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.engine.accumulator.AggregateFunctions;
import io.cuboid.engine.scalar.ScalarFunctions.Description;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.engine.window.WindowFunctions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the manual's list of functions equal to the function tables. */
class FunctionManualTest {
  private static final Path PAGE = Path.of("../../docs/functions.md");
  private static final String REGENERATE =
      "mvn test -pl driver/engine -am -Dtest=FunctionManualTest -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate";
  private static final String INTRODUCTION =
      """
      # Functions

      <!-- Generated from the function tables: %s -->

      Use this page to look up a scalar, aggregate or window function. For example:

      ```sql
      SELECT initcap(split_part('ada@example.com', '@', 1)) AS name, round(2.567, 1) AS rounded, last_day(DATE '2026-02-10') AS month_end;
      ```

      | name | rounded | month_end |
      | --- | --- | --- |
      | Ada | 2.6 | 2026-02-28 |

      [Expressions](expressions.md) has the rules for casts, arithmetic and patterns, and
      [Functions in Java](java-functions.md) shows how to add your own.

      A NULL argument gives NULL unless the entry says otherwise. Brackets mark an argument that may be
      left out, and `...` one that may repeat.

      | Type in a signature | Accepts |
      | --- | --- |
      | `INTEGER` | Any integer type |
      | `DECIMAL` | A DECIMAL or an integer; integers give an integer |
      | `NUMBER`, `DOUBLE` | Any number |
      | `DATETIME` | A DATE, a TIMESTAMP, or text that spells one |
      | `TEXT` | Any value, as its text |
      | `ANY` | Any value |
      | `T` | Any values that have a type in common |
      """
          .formatted(REGENERATE);

  @Test
  void theManualListsEveryFunction() throws IOException {
    List<Description> functions = new ArrayList<>(new ScalarFunctions().descriptions());
    functions.addAll(describe("Aggregates", AggregateFunctions.load()));
    functions.addAll(describe("Window functions", WindowFunctions.load()));
    String page = page(functions);
    if (System.getProperty("regenerate") != null) {
      Files.writeString(PAGE, page);
    }
    assertThat(Files.readString(PAGE))
        .withFailMessage("docs/functions.md is out of date. Run: %s", REGENERATE)
        .isEqualTo(page);
  }

  private static List<Description> describe(String family, FunctionDefinitions<?> table) {
    return table.all().stream()
        .map(each -> new Description(family, each.names(), each.forms(), each.description()))
        .toList();
  }

  private static String page(List<Description> functions) {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    String family = "";
    for (Description function : functions) {
      if (!function.family().equals(family)) {
        family = function.family();
        page.append("\n## " + family + "\n\n| Function | Gives |\n| --- | --- |\n");
      }
      List<String> aliases = function.names().subList(1, function.names().size());
      String text =
          function.text() + (aliases.isEmpty() ? "" : " Also named " + code(aliases, ", ") + ".");
      page.append(
          "| "
              + code(function.forms(), "<br>").replace("|", "\\|")
              + " | "
              + text.replace("|", "\\|")
              + " |\n");
    }
    return page.toString();
  }

  private static String code(List<String> items, String separator) {
    return items.stream().map(item -> "`" + item + "`").collect(Collectors.joining(separator));
  }
}
