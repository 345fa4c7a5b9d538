package io.cuboid.engine.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.engine.column.Batches;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PartitionNumbersTest {
  private final Random random = new Random(1);

  @Test
  void equalKeysGetOneNumberHoweverTheyArrive() {
    PartitionNumbers partitions = new PartitionNumbers(List.of(Type.BIGINT));
    Map<Object, Integer> expected = new HashMap<>();
    FlatVector dictionary = values(false);
    for (int batch = 0; batch < 300; batch++) {
      boolean nulls = batch > 200;
      dictionary = batch % 20 == 0 ? values(nulls) : dictionary;
      Vector keys =
          batch / 7 % 2 == 0
              ? values(nulls && batch % 3 == 0)
              : new DictionaryVector(random.ints(50, 0, 50).toArray(), dictionary, 50);
      int[] numbers = new int[50];
      partitions.assign(Batches.of(keys), numbers);
      for (int row = 0; row < 50; row++) {
        expected.putIfAbsent(keys.get(row), numbers[row]);
        assertThat(numbers[row]).isEqualTo(expected.get(keys.get(row)));
      }
    }
    assertThat(expected.values()).doesNotHaveDuplicates().hasSize(partitions.count());
  }

  /** Many of them share their low bits. */
  private FlatVector values(boolean nulls) {
    long[] values =
        LongStream.generate(() -> random.nextInt(-40, 40) + ((long) random.nextInt(3) << 32))
            .limit(50)
            .toArray();
    return new LongVector(Type.BIGINT, values, nulls ? new long[] {0b1001} : null, 50);
  }
}
