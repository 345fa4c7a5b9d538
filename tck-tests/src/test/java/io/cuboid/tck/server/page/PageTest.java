package io.cuboid.tck.server.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import io.cuboid.tck.cli.Outcome;
import io.cuboid.tck.jdbc.Served;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in a real browser. */
@Tag("full")
class PageTest {
  private static final String BY_REGION =
      """
      SELECT CASE WHEN grouping(region) = 1 THEN 'Total' ELSE coalesce(region, '(no value)') END, MEASURE(revenue), MEASURE(buyers)
      FROM trade GROUP BY ROLLUP (region) ORDER BY grouping(region), region
      """;

  private static Chromium chromium;
  private Shop shop;

  @BeforeAll
  static void launch() throws Exception {
    chromium = new Chromium();
  }

  @AfterAll
  static void quit() {
    chromium.close();
  }

  @BeforeEach
  void serve(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
  }

  @AfterEach
  void theConsoleShowsNoError() {
    chromium.closeWindows();
    shop.close();
    assertThat(chromium.takeComplaints()).isEmpty();
  }

  private Visitor visit(String user, String address) {
    return new Visitor(chromium.open(shop.url() + "/#/" + address)).logIn(user);
  }

  private Visitor explore(String view) {
    return visit(
        "anna", "explore?" + URLEncoder.encode(view.replace('\'', '"'), UTF_8).replace("+", "%20"));
  }

  @Test
  void aPivotBecomesAReportThatARestrictedUserGetsToSee() throws Exception {
    Visitor anna = visit("anna", "");
    anna.sees("Choose a measure");
    anna.choose("Add a measure", "Revenue");
    anna.choose("Add a measure", "Buyers");
    anna.choose("Add to rows", "Region");
    assertThat(anna.pivot())
        .isEqualTo(shop.rows("anna", BY_REGION))
        .contains("East | 90071992547410001.51 | 2");
    anna.sees("rollup daily");

    anna.click("East");
    String cities =
        "SELECT coalesce(city, 'Total'), MEASURE(revenue), MEASURE(buyers) FROM trade WHERE region = 'East' GROUP BY ROLLUP (city) ORDER BY city";
    assertThat(anna.pivot()).isEqualTo(shop.rows("anna", cities));
    anna.page().reload();
    assertThat(anna.pivot()).isEqualTo(shop.rows("anna", cities));
    anna.click("Roll up to Region", "Add to a report");
    anna.field("Name of the new report").fill("Sales");
    anna.click("Add", "Edit", "Add a chart or table");
    anna.choose("Add a measure", "Buyers");
    anna.choose("Add to rows", "City");
    anna.click("Bar", "Done", "Save", "Share");
    anna.field("User or role").fill("east");
    anna.click("Share");
    anna.sees("east can view");

    shop.restart();

    Visitor east = visit("east", "reports");
    east.follow("Sales");
    east.page().locator(".tile canvas").waitFor();
    east.click("Request access to Revenue");
    east.field("What do you need it for?").fill(Shop.MARKUP);
    east.click("Send request");
    east.sees("Revenue: requested");
    assertThat(east.button("Edit").count()).isZero();

    anna.page().reload();
    anna.logIn("anna").follow("Access");
    anna.sees(Shop.MARKUP);
    anna.click("Approve");
    anna.sees("approved");

    east.page().reload();
    assertThat(east.pivot()).isEqualTo(shop.rows("east", BY_REGION)).hasSize(2);
  }

  @Test
  void theDemosReportDrawsEveryTileAndWorksByKeyboard(@TempDir Path demo) throws Exception {
    Outcome.of("demo", demo.toString(), "--rows", "5000").result();
    try (Served served = Served.of(demo)) {
      Visitor anyone =
          new Visitor(chromium.open("http://127.0.0.1:" + served.server().port() + "/#/reports"));
      anyone.follow("Accounts overview");
      anyone.page().locator("canvas").nth(1).waitFor();
      assertThat(anyone.pivot()).hasSize(6);
      assertThat(anyone.page().locator(".notice").count()).isZero();

      anyone.button("Region: all").press("Enter");
      anyone.field("West").waitFor();
      List.of("Tab", "Space", "Enter").forEach(anyone.page().keyboard()::press);
      anyone.sees("Region: Central");
      assertThat(anyone.pivot()).hasSize(2);
      assertThat(anyone.page().locator(":focus").textContent()).isEqualTo("Region: Central");

      // Growth needs the report's range of dates, in the editor too.
      anyone.click("Edit");
      anyone.page().getByLabel("By region and quarter").getByText("Edit").click();
      anyone.click("Remove Quarter", "Done");
      assertThat(anyone.pivot()).hasSize(6).allMatch(row -> row.matches("\\w+ \\| \\d+ \\| \\S+%"));
      chromium.closeWindows();
    }
  }

  @Test
  void totalsInBothDirectionsComeFromTheFacts() {
    Visitor anna =
        explore(
            "{'table': 'trade', 'rows': ['region'], 'columns': ['day_year'], 'measures': [{'field': 'buyers'}]}");
    assertThat(anna.pivot())
        .containsExactly(
            "East | 1 | 2 | 2", "West | 1 | 1 | 2", "(no value) |  | 1 | 1", "Total | 2 | 3 | 3");

    anna.click("Buyers", "Buyers");
    assertThat(anna.pivot())
        .containsExactly(
            "(no value) |  | 1 | 1", "East | 1 | 2 | 2", "West | 1 | 1 | 2", "Total | 2 | 3 | 3");
    anna.click("2025");
    assertThat(anna.pivot())
        .containsExactly("East | 1 | 1 | 1", "West | 1 |  | 1", "Total | 2 | 1 | 2");
  }

  @Test
  void filtersAndAComparisonReachTheTableAndItsDownload() throws Exception {
    Visitor anna =
        explore("{'table': 'trade', 'rows': ['region'], 'measures': [{'field': 'revenue'}]}");
    anna.choose("Add a filter", "Region");
    anna.page().getByLabel("Search values").fill("wes");
    anna.field("West").check();
    anna.click("Apply");
    anna.choose("Add a filter", "Date range");
    anna.field("From").fill("2026-01-01");
    anna.field("To").fill("2026-12-31");
    anna.click("Apply");
    anna.field("Compare with").selectOption("YEAR");

    assertThat(anna.pivot())
        .containsExactly("West | -2.00 | 80.00 | -102.5%", "Total | -2.00 | 80.00 | -102.5%");
    assertThat(anna.page().waitForDownload(() -> anna.click("CSV")).path())
        .usingCharset(UTF_8)
        .hasContent(
            "\uFEFFregion,revenue,revenue_year_earlier,revenue_change\nWest,-2.00,80.00,-1.025\n");
  }

  @Test
  void aCubesOwnPeriodCanBeComparedBy() throws Exception {
    shop.execute(
        """
        CREATE CUBE books AS
          FACT sales (FROM orders
            DIMENSIONS (day AS day, 'FY' || CAST(YEAR(day + INTERVAL '9' MONTH) AS VARCHAR) AS fiscal_year)
            MEASURES (COUNT(*) AS bookings))
          TIME day PERIODS (fiscal_year)
        """);
    Visitor anna =
        explore("{'table': 'books', 'rows': ['fiscal_year'], 'measures': [{'field': 'bookings'}]}");
    anna.field("Compare with").selectOption("fiscal_year");

    anna.sees("150.0%");
    assertThat(anna.pivot())
        .containsExactly(
            "FY2025 | 2 | 0 | –", "FY2026 | 5 | 2 | +150.0%", "Total | 7 | 2 | +250.0%");
  }

  @Test
  void aTooltipShowsNamesAsTextAndNumbersWhole() {
    Visitor anna =
        explore(
            "{'table': 'trade', 'show': 'bar', 'rows': ['day_year'], 'columns': ['city'], 'measures': [{'field': 'revenue'}]}");
    Locator canvas = anna.page().locator("canvas");
    canvas.hover(new Locator.HoverOptions().setPosition(canvas.boundingBox().width * 0.8, 100));

    anna.sees(Shop.MARKUP);
    anna.sees("90,071,992,547,409,931.01");
    assertThat(anna.page().locator("main img").count()).isZero();
  }

  @Test
  void aLongQueryIsCancelledAndALargeResultDownloaded() throws Exception {
    Visitor anna = explore("{'table': 'endless', 'measures': [{'func': 'count'}]}");
    anna.sees(" s: ");
    anna.click("Cancel");
    anna.sees("The query was stopped");
    shop.awaitRequests(0);

    anna.field("Data").selectOption("many");
    anna.choose("Add to rows", "N");
    anna.choose("Add a measure", "Number of rows");
    anna.sees("Too large to draw");
    assertThat(
            Files.readAllLines(
                anna.page().waitForDownload(() -> anna.click("Download CSV")).path()))
        .hasSize(20_001);
  }

  @Test
  void aTemplateIsArrangedFilteredAndNeverSavedOverAnothersWork() throws Exception {
    Visitor anna = visit("anna", "reports");
    Page page = anna.page();
    anna.click("New report");
    anna.field("Name").fill("Board");
    anna.field("Start from").selectOption("Overview");
    anna.click("Create");
    anna.pivot();
    BoundingBox first = page.locator(".tile").first().boundingBox();
    anna.drag(page.locator(".mover").nth(2), first.x + 50, first.y + 50);
    page.locator(".mover").nth(1).press("ArrowRight");
    BoundingBox corner = page.locator(".sizer").first().boundingBox();
    anna.drag(page.locator(".sizer").first(), corner.x - 100, corner.y);
    anna.click("Save");
    anna.sees("Saved.");
    assertThat(shop.rows("anna", "SELECT definition FROM system.reports").get(0))
        .containsSubsequence("By region\",\"width\":4", "Over time", "At a glance");

    anna.click("Region: all");
    anna.field("West").check();
    anna.click("Apply");
    assertThat(anna.pivot())
        .containsExactly("West | 78.00 | 2 | 39.00", "Total | 78.00 | 2 | 39.00");
    page.setViewportSize(375, 700);
    page.waitForFunction("document.documentElement.scrollWidth <= 375");

    anna.click("Edit");
    anna.sees("Add text");
    shop.execute("CREATE OR REPLACE REPORT Board AS '{}'");
    anna.click("Save", "Save a copy");
    anna.sees("Board (copy)");
    assertThat(shop.rows("anna", "SELECT name, definition = '{}' FROM system.reports ORDER BY 1"))
        .containsExactly("Board | true", "Board (copy) | false");
    assertThat(chromium.takeComplaints()).singleElement().asString().contains("409");
  }

  @Test
  void anAdminPicksAWideTableAndStartsIt() throws Exception {
    shop.addSource();
    Visitor anna = visit("anna", "wide-tables");
    anna.click("New wide table");
    anna.field("Name").fill("wide");
    anna.choose("Choose the main table", "db.sales");
    anna.choose("Link a table", "db.buyers");
    anna.field("Equals").selectOption("sales.buyer");
    anna.field("name").check();
    anna.field("Partition by").selectOption("id");
    anna.click("Create", "Start");
    anna.sees("running");

    assertThat(shop.rows("anna", "SELECT id, buyer, name FROM wide"))
        .containsExactly("1 | 7 | Ada");
    anna.click("Stop");
    anna.sees("stopped");
  }
}
