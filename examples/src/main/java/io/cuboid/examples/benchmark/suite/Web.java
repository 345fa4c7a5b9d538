package io.cuboid.examples.benchmark.suite;

import java.util.List;
import java.util.SplittableRandom;

/** Invented sites, pages and search phrases. Each is a function of its number. */
final class Web {
  static final int SITES = 8_191;

  private static final List<String> DOMAINS = List.of(".example", ".test", ".example.com");

  private final Vocabulary latin = new Vocabulary("tnsrlmdkpvbgchfzjw", "aeoiuy");
  private final Vocabulary cyrillic = new Vocabulary("нтсрвлкмдпзбгчхжш", "оеаиуыя");
  private final String[] names = new String[SITES + 1];
  private final String[] roots = new String[SITES + 1];
  private final int pagesOfLargestSite;

  record Page(String url, String title) {}

  Web(int pagesOfLargestSite) {
    this.pagesOfLargestSite = pagesOfLargestSite;
    SplittableRandom random = new SplittableRandom(1);
    for (int site = 1; site <= SITES; site++) {
      names[site] = latin.word(random) + latin.word(random);
      roots[site] =
          (random.nextInt(4) == 0 ? "http://" : "https://")
              + (random.nextBoolean() ? "www." : "")
              + names[site]
              + DOMAINS.get(random.nextInt(DOMAINS.size()))
              + "/";
    }
  }

  /** Picks one of a site's pages, of which popular sites have more. */
  Page page(SplittableRandom choice, int site) {
    int number = Zipf.rank(choice, Math.max(20, pagesOfLargestSite / site));
    SplittableRandom random = new SplittableRandom((long) site << 32 | number);
    StringBuilder url = new StringBuilder(128).append(roots[site]);
    latin.append(url, random, random.nextInt(1, 3), '/').append('/');
    latin.append(url, random, random.nextInt(2, 6), '-');
    if (random.nextBoolean()) {
      url.append("?id=").append(random.nextInt(100_000_000));
    }
    if (random.nextInt(10) == 0) {
      url.append("&session=").append(Long.toHexString(random.nextLong()));
    }
    StringBuilder title = new StringBuilder(128);
    if (site % 4 == 0) {
      cyrillic.append(title, random, random.nextInt(3, 8), ' ');
    } else {
      latin.append(title, random, random.nextInt(5, 13), ' ');
    }
    title.setCharAt(0, Character.toUpperCase(title.charAt(0)));
    return new Page(url.toString(), title.append(" - ").append(names[site]).toString());
  }

  String phrase(int number) {
    SplittableRandom random = new SplittableRandom(-number);
    Vocabulary language = number % 4 == 0 ? cyrillic : latin;
    return language.append(new StringBuilder(), random, random.nextInt(2, 7), ' ').toString();
  }
}
