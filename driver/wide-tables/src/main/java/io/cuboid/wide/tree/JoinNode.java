package io.cuboid.wide.tree;

import io.cuboid.spi.plan.Plan;
import java.util.List;

/**
 * A table in a {@link JoinTree}, with only the columns that are used.
 *
 * @param offset of its first column in the joined row
 * @param fact whether it shares the main fact's key, and is therefore full-joined
 * @param followed through the main fact's log; otherwise it is polled
 * @param key its own columns by which its rows are found; a fact's are in the main fact's order
 * @param partners the columns of the joined row that those equal
 */
public record JoinNode(
    String alias,
    Plan.Scan scan,
    int offset,
    boolean fact,
    boolean followed,
    List<Integer> key,
    List<Integer> partners) {
  public String table() {
    return scan.table().qualifiedName();
  }

  public int width() {
    return scan.fields().size();
  }

  public List<String> keyNames() {
    return key.stream().map(column -> scan.columns().get(column).name()).toList();
  }
}
