package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.SymbolTable.ESCAPE;

import io.cuboid.columnar.segment.SymbolTable.Symbol;
import io.cuboid.spi.vector.BytesVector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the symbols for some text. Each round compresses a sample with the table so far, and
 * keeps those symbols, and pairs of neighbouring ones, that cover the most bytes.
 */
final class SymbolTrainer {
  private static final int ROUNDS = 6;
  private static final int MAX_PIECE_BYTES = 256;

  /** A token is a code, or this plus an escaped byte. */
  private static final int FIRST_LITERAL = 256;

  private static final int TOKEN_BITS = 9;

  /** A byte without a symbol takes two, so single bytes are worth more than they cover. */
  private static final int SINGLE_BYTE_WEIGHT = 4;

  private final SymbolEncoder encoder;
  private final byte[] data;

  /** The sample, as the start and the end of each piece. */
  private final int[] pieces;

  private final byte[] codes = new byte[2 * MAX_PIECE_BYTES];
  private int sampleBytes;
  private int compressedBytes;

  private SymbolTrainer(BytesVector text, int bytes, SymbolEncoder encoder) {
    this.encoder = encoder;
    data = text.data();
    int wanted = Math.min(bytes / 8, Math.max(16 << 10, Math.min(bytes / 512, 128 << 10)));
    int[] chosen = new int[2 * wanted];
    int count = 0;
    int[] offsets = text.offsets();
    for (SplittableRandom random = new SplittableRandom(1); sampleBytes < wanted; count += 2) {
      int at = offsets[0] + random.nextInt(bytes);
      int row = rowOf(text, at);
      chosen[count] = at - (at - offsets[row]) % MAX_PIECE_BYTES;
      chosen[count + 1] =
          chosen[count] + Math.min(offsets[row + 1] - chosen[count], MAX_PIECE_BYTES);
      sampleBytes += chosen[count + 1] - chosen[count];
    }
    pieces = Arrays.copyOf(chosen, count);
  }

  /** A table for the text, which the encoder is left using, or null if it would save too little. */
  static @Nullable SymbolTable train(BytesVector text, SymbolEncoder encoder) {
    int bytes = text.offsets()[text.size()] - text.offsets()[0];
    SymbolTrainer trainer = new SymbolTrainer(text, bytes, encoder);
    SymbolTable table = new SymbolTable(List.of());
    for (int round = 1; round <= ROUNDS; round++) {
      table = trainer.improve(table, round < ROUNDS);
    }
    encoder.use(table);
    return trainer.compressedBytes < 0.9 * trainer.sampleBytes ? table : null;
  }

  private static int rowOf(BytesVector text, int position) {
    int low = 0;
    for (int high = text.size(); high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (text.offsets()[middle] <= position) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private SymbolTable improve(SymbolTable table, boolean withPairs) {
    encoder.use(table);
    int[] singles = new int[1 << TOKEN_BITS];
    int[] pairs = new int[sampleBytes];
    int pairCount = 0;
    compressedBytes = 0;
    for (int piece = 0; piece < pieces.length; piece += 2) {
      int length = encoder.encode(data, pieces[piece], pieces[piece + 1], codes, 0);
      compressedBytes += length;
      for (int at = 0, previous = -1; at < length; ) {
        int code = codes[at++] & 0xFF;
        int token = code == ESCAPE ? FIRST_LITERAL + (codes[at++] & 0xFF) : code;
        singles[token]++;
        if (withPairs && previous >= 0) {
          pairs[pairCount++] = previous << TOKEN_BITS | token;
        }
        previous = token;
      }
    }

    Map<Symbol, Integer> gains = new HashMap<>();
    for (int token = 0; token < singles.length; token++) {
      if (singles[token] > 0) {
        credit(gains, symbol(table, token), singles[token]);
      }
    }
    Arrays.sort(pairs, 0, pairCount);
    for (int first = 0, end = 0; first < pairCount; first = end) {
      while (end < pairCount && pairs[end] == pairs[first]) {
        end++;
      }
      Symbol left = symbol(table, pairs[first] >>> TOKEN_BITS);
      // A pair that the sample has once or twice is mostly chance.
      if (end - first > 2 && left.length() < Long.BYTES) {
        credit(gains, left.followedBy(symbol(table, pairs[first] % singles.length)), end - first);
      }
    }
    return new SymbolTable(
        gains.entrySet().stream()
            .sorted(Map.Entry.<Symbol, Integer>comparingByValue().reversed())
            .limit(ESCAPE)
            .map(Map.Entry::getKey)
            .toList());
  }

  private static void credit(Map<Symbol, Integer> gains, Symbol symbol, int uses) {
    gains.merge(
        symbol, uses * (symbol.length() == 1 ? SINGLE_BYTE_WEIGHT : symbol.length()), Integer::sum);
  }

  private static Symbol symbol(SymbolTable table, int token) {
    return token < FIRST_LITERAL ? table.symbol(token) : new Symbol(token - FIRST_LITERAL, 1);
  }
}
