package io.cuboid.planner.binder;

import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Reads hint comments. A hint that cannot be followed is a warning, never an error. */
final class HintComments {
  private static final List<String> KNOWN =
      List.of("external", "parallel", "no_pushdown", "no_rollup");
  private static final Pattern HINT = Pattern.compile("(?U)(\\w+)\\s*(?:\\(\\s*([^()]*?)\\s*\\))?");

  private HintComments() {}

  /** The hints of the comments, on top of those that apply already. */
  static Hints read(List<SqlNode> comments, Hints inherited, Set<String> warnings) {
    boolean external = inherited.external();
    OptionalInt parallel = inherited.parallel();
    boolean noPushdown = inherited.noPushdown();
    boolean noRollup = inherited.noRollup();
    for (SqlNode comment : comments) {
      Matcher hint = HINT.matcher(((SqlLiteral) comment).getValueAs(String.class));
      while (hint.find()) {
        String name = hint.group(1);
        switch (Names.key(name)) {
          case "external" -> external = true;
          case "no_pushdown" -> noPushdown = true;
          case "no_rollup" -> noRollup = true;
          case "parallel" -> {
            OptionalInt threads = threads(hint.group(2));
            if (threads.isEmpty()) {
              warnings.add(
                  "Ignored the hint '"
                      + hint.group()
                      + "'; it takes a number of threads from 1 to 9999");
            } else {
              parallel = threads;
            }
          }
          default ->
              warnings.add(
                  "Ignored the unknown hint '" + name + "'" + Names.suggestion(name, KNOWN));
        }
      }
    }
    return new Hints(external, parallel, noPushdown, noRollup);
  }

  private static OptionalInt threads(@Nullable String argument) {
    if (argument == null || argument.isEmpty()) {
      return OptionalInt.of(Runtime.getRuntime().availableProcessors());
    }
    return argument.matches("[1-9]\\d{0,3}")
        ? OptionalInt.of(Integer.parseInt(argument))
        : OptionalInt.empty();
  }
}
