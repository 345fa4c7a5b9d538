package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.value.CellText;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;

/**
 * The text of a range of bytes. Unlike an {@code InputStreamReader} it knows its byte position, and
 * hands out all that precedes an undecodable byte, so that the parser is in that row when it fails.
 */
final class TextInput extends Reader {
  /**
   * A blank line that is appended to the text. FastCSV accepts a quote that is never closed, but
   * then this ends up inside the value, where it is noticed.
   */
  static final String EPILOGUE = "\n" + CellText.END_MARK + "\n";

  /** How far past the line after the text the parser's last record starts. */
  static final int EPILOGUE_LINES = 2;

  private final InputStream stream;
  private final CharsetDecoder decoder;
  private final long end;
  private final ByteBuffer bytes = ByteBuffer.allocate(1 << 16).limit(0);
  private final Reader epilogue = new StringReader(EPILOGUE);
  private long fetched;
  private boolean drained;
  private boolean atStart;
  private boolean lineByLine;
  private boolean gaveOneLine;

  TextInput(InputStream stream, Charset encoding, long start, long end) {
    this.stream = stream;
    this.decoder = encoding.newDecoder();
    this.end = end;
    fetched = start;
    atStart = start == 0;
  }

  /**
   * To be asked after each record: the byte position at which the next one starts, or -1 while that
   * is not known. Asking makes the reads that follow stop at each line end, until the parser, which
   * reads no further than it must, has finished a record with the last line that it was given.
   */
  long recordBoundary() {
    lineByLine = !gaveOneLine;
    long boundary = gaveOneLine ? position() : -1;
    gaveOneLine = false;
    return boundary;
  }

  /** The position of the first byte not yet handed out. */
  long position() {
    return fetched - bytes.remaining();
  }

  /** The byte at which decoding failed. */
  String offendingByte() {
    return "0x" + HexFormat.of().withUpperCase().toHexDigits(bytes.get(bytes.position()));
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    CharBuffer text = CharBuffer.wrap(target, offset, length);
    while (text.position() == offset) {
      // A character or a CR LF must not be cut by the end of the buffer.
      while (!drained && bytes.remaining() < 16) {
        fetch();
      }
      if (!bytes.hasRemaining()) {
        gaveOneLine = false;
        return epilogue.read(target, offset, length);
      }
      decode(text);
      if (atStart && text.position() > offset) {
        atStart = false;
        if (target[offset] == CellText.BYTE_ORDER_MARK) {
          System.arraycopy(target, offset + 1, target, offset, text.position() - offset - 1);
          text.position(text.position() - 1);
        }
      }
    }
    return text.position() - offset;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  private void decode(CharBuffer text) throws CharacterCodingException {
    int limit = bytes.limit();
    int lineEnd = lineByLine ? lineEnd() : -1;
    int before = text.position();
    CoderResult result = decoder.decode(bytes.limit(lineEnd < 0 ? limit : lineEnd), text, drained);
    gaveOneLine = bytes.position() == lineEnd;
    bytes.limit(limit);
    if (result.isError() && text.position() == before) {
      result.throwException();
    }
  }

  /** Just past the first line end in the buffer, or -1. */
  private int lineEnd() {
    for (int at = bytes.position(); at < bytes.limit(); at++) {
      boolean loneReturn =
          bytes.get(at) == '\r' && at + 1 < bytes.limit() && bytes.get(at + 1) != '\n';
      if (loneReturn || bytes.get(at) == '\n') {
        return at + 1;
      }
    }
    return -1;
  }

  private void fetch() throws IOException {
    bytes.compact();
    int wanted = (int) Math.min(bytes.remaining(), end - fetched);
    int count = stream.readNBytes(bytes.array(), bytes.position(), wanted);
    drained = count == 0;
    fetched += count;
    bytes.position(bytes.position() + count).flip();
  }
}
