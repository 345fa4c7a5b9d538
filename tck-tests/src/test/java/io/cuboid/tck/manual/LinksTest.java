package io.cuboid.tck.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LinksTest {
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  @Test
  void eachLinkLeadsToAFileAndAHeading() throws IOException {
    List<ManualPage> pages = new ArrayList<>(ManualPage.all());
    pages.add(ManualPage.read(ManualPage.ROOT.resolve("CHANGELOG.md")));
    List<String> broken = new ArrayList<>();
    for (ManualPage page : pages) {
      for (MatchResult link : LOCAL_LINK.matcher(page.text()).results().toList()) {
        Path file =
            link.group(1).isEmpty() ? page.file() : page.file().resolveSibling(link.group(1));
        String anchor = link.group(2);
        if (!Files.exists(file) || (!anchor.isEmpty() && !anchors(file).contains(anchor))) {
          broken.add(page + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    ManualPage index = ManualPage.read(ManualPage.ROOT.resolve("README.md")).from("## Manual");
    assertThat(ManualPage.all())
        .filteredOn(page -> !page.file().equals(index.file()))
        .allMatch(page -> index.text().contains("(docs/" + page.name() + ")"));
  }

  /** As GitHub derives them from the headings. */
  private static List<String> anchors(Path file) {
    return HEADING
        .matcher(ManualPage.read(file).text())
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }
}
