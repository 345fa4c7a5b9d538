package io.cuboid.engine.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SplitSchedulerTest {
  @Test
  void everySplitIsClaimedOnce() {
    Random random = new Random(1);
    for (int splits = 1; splits < 200; splits++) {
      int claimants = 1 + random.nextInt(5);
      SplitScheduler scheduler = new SplitScheduler(splits, claimants);
      List<Integer> claimed = new ArrayList<>();
      for (int split;
          (split = scheduler.claim(random.nextInt(claimants))) != SplitScheduler.NONE; ) {
        claimed.add(split);
      }
      assertThat(claimed.stream().sorted()).isEqualTo(IntStream.range(0, splits).boxed().toList());
    }
  }

  @Test
  void eachWorkerGetsNeighbours() {
    SplitScheduler scheduler = new SplitScheduler(100, 2);
    assertThat(IntStream.of(0, 1, 0, 1, 1).map(scheduler::claim)).containsExactly(0, 50, 1, 51, 52);
  }
}
