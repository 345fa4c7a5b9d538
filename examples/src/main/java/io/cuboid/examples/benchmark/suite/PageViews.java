package io.cuboid.examples.benchmark.suite;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A month of web analytics in order of time, and the kinds of query that ClickBench asks. */
public final class PageViews implements Suite {
  private static final int ROWS = 10_000_000;
  private static final LocalDateTime START = LocalDateTime.of(2024, 7, 1, 0, 0);
  private static final int SECONDS = 31 * 24 * 60 * 60;
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
  private static final int[] SCREEN_WIDTHS = {1920, 1366, 390, 1536, 1280, 412, 1440, 2560, 768};

  private static final Table VIEWS =
      new Table(
          "page_views",
          """
          view_id BIGINT, event_time TIMESTAMP, event_date DATE, site_id INTEGER, user_id BIGINT,
          client_ip INTEGER, region_id INTEGER, os_id SMALLINT, phone_model VARCHAR,
          screen_width SMALLINT, window_width SMALLINT, window_height SMALLINT, url VARCHAR,
          url_hash BIGINT, title VARCHAR, referrer VARCHAR, search_engine_id SMALLINT,
          search_phrase VARCHAR, campaign_id SMALLINT, is_refresh SMALLINT, is_download SMALLINT,
          load_millis INTEGER""");

  /** What stays the same over all of a user's visits. */
  private record User(
      long id, int address, int region, int os, @Nullable String phone, int screenWidth) {
    static User of(int number) {
      SplittableRandom random = new SplittableRandom(number);
      return new User(
          random.nextLong(Long.MAX_VALUE),
          random.nextInt(),
          Zipf.rank(random, 4_095),
          Zipf.rank(random, 63),
          random.nextInt(12) == 0 ? "Phone " + Zipf.rank(random, 127) : null,
          SCREEN_WIDTHS[Zipf.rank(random, SCREEN_WIDTHS.length) - 1]);
    }
  }

  @Override
  public List<Table> tables() {
    return List.of(VIEWS);
  }

  @Override
  public List<Query> queries(Connection loaded) throws IOException {
    return QueryFile.read("page-views.sql");
  }

  @Override
  public void generate(double scale, Path folder) throws IOException {
    try (RowWriter out = new RowWriter(VIEWS, folder)) {
      Log log = new Log((int) Math.max(100, ROWS * scale), out);
      while (log.written < log.rows) {
        log.writeVisit();
      }
    }
  }

  private static final class Log {
    private final SplittableRandom random = new SplittableRandom(2024);
    private final int rows;
    private final RowWriter out;
    private final Web web;
    private int written;

    Log(int rows, RowWriter out) {
      this.rows = rows;
      this.out = out;
      web = new Web(rows / 4);
    }

    /** One user's views of one site: four on average, each referred to by the one before. */
    void writeVisit() throws IOException {
      boolean regular = random.nextInt(5) == 0;
      User user = User.of(regular ? Zipf.rank(random, rows / 2) : random.nextInt(rows / 2));
      int site = Zipf.rank(random, Web.SITES);
      int windowWidth = user.screenWidth - (random.nextInt(3) == 0 ? random.nextInt(300) : 0);
      int windowHeight = 500 + 10 * Zipf.rank(random, 63);
      int campaign = random.nextInt(100) == 0 ? Zipf.rank(random, 31) : 0;
      int engine = random.nextBoolean() ? Zipf.rank(random, 31) : 0;
      String phrase = null;
      String referrer = null;
      if (engine > 0) {
        phrase = web.phrase(random.nextBoolean() ? Zipf.rank(random, rows) : random.nextInt(rows));
        referrer = "https://www.search" + engine + ".example/find?q=" + phrase.replace(' ', '+');
      } else if (random.nextBoolean()) {
        referrer = web.page(random, Zipf.rank(random, Web.SITES)).url();
      }
      LocalDateTime time = START.plusSeconds((long) written * SECONDS / rows);
      do {
        Web.Page page = web.page(random, site);
        String moment = TIME.format(time);
        out.add(random.nextLong(Long.MAX_VALUE))
            .add(moment)
            .add(moment.substring(0, moment.indexOf(' ')))
            .add(site)
            .add(user.id)
            .add(user.address)
            .add(user.region)
            .add(user.os)
            .add(user.phone)
            .add(user.screenWidth)
            .add(windowWidth)
            .add(windowHeight)
            .add(page.url())
            .add(new SplittableRandom(page.url().hashCode()).nextLong())
            .add(page.title())
            .add(referrer)
            .add(engine)
            .add(phrase)
            .add(campaign)
            .add(random.nextInt(15) == 0 ? 1 : 0)
            .add(random.nextInt(200) == 0 ? 1 : 0)
            .add(50 + Zipf.rank(random, 16_383))
            .endRow();
        referrer = page.url();
        engine = 0;
        phrase = null;
        time = time.plusSeconds(Zipf.rank(random, 511));
      } while (++written < rows && random.nextInt(4) > 0);
    }
  }
}
