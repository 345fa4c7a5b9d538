package io.cuboid.adapter.csv.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.vector.VectorBuilder;

/** Appends cells as UTF-8. Short ASCII cells, which are most, allocate nothing. */
final class TextConverter implements CellConverter {
  private final VectorBuilder target;
  private final byte[] ascii = new byte[256];

  TextConverter(VectorBuilder target) {
    this.target = target;
  }

  @Override
  public boolean append(char[] text, int from, int to) {
    int length = to - from;
    if (length <= ascii.length && narrow(text, from, length)) {
      target.appendBytes(ascii, 0, length);
    } else {
      byte[] bytes = new String(text, from, length).getBytes(UTF_8);
      target.appendBytes(bytes, 0, bytes.length);
    }
    return true;
  }

  private boolean narrow(char[] text, int from, int length) {
    int bits = 0;
    for (int i = 0; i < length; i++) {
      bits |= text[from + i];
      ascii[i] = (byte) text[from + i];
    }
    return bits < 0x80;
  }
}
