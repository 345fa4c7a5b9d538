package io.cuboid.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.columnar.segment.StoreFormat;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;

/** The form of the store's text files: a line with a magic word and a checksum, then the body. */
record ChecksummedFile(String magic) {
  byte[] encode(byte[] body) {
    byte[] header = header(body);
    return ByteBuffer.allocate(header.length + body.length).put(header).put(body).array();
  }

  byte[] decode(Path path, byte[] file) {
    int start = Math.min(file.length, header(new byte[0]).length);
    byte[] body = Arrays.copyOfRange(file, start, file.length);
    if (!Arrays.equals(Arrays.copyOf(file, start), header(body))) {
      throw StoreFormat.damaged(path, "it fails its checksum");
    }
    return body;
  }

  private byte[] header(byte[] body) {
    int checksum = StoreFormat.checksum(ByteBuffer.wrap(body));
    return (magic + " " + HexFormat.of().toHexDigits(checksum) + "\n").getBytes(UTF_8);
  }
}
