package io.cuboid.server.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.error.CuboidException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;

/** The server's messages, which wait here until they are flushed. One thread writes them. */
public final class MessageWriter {
  private static final int FULL = 1 << 16;
  private static final int NONE = -1;

  private final OutputStream out;
  private final Duration timeout;
  private final Deadline deadline = new Deadline();
  private ByteBuffer buffer = ByteBuffer.allocate(1 << 13);
  private int unfinished = NONE;

  /** A flush that takes longer than {@code timeout} counts as stalled. */
  public MessageWriter(OutputStream out, Duration timeout) {
    this.out = out;
    this.timeout = timeout;
  }

  /** Starts a message. One that a failure left unfinished is dropped. */
  public MessageWriter begin(char type) {
    dropUnfinished();
    unfinished = buffer.position();
    return letter(type).int32(0);
  }

  public void end() {
    buffer.putInt(unfinished + 1, buffer.position() - unfinished - 1);
    unfinished = NONE;
  }

  public MessageWriter letter(char letter) {
    room(1).put((byte) letter);
    return this;
  }

  public MessageWriter int16(int value) {
    room(Short.BYTES).putShort((short) value);
    return this;
  }

  public MessageWriter int32(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  public MessageWriter bytes(byte[] bytes) {
    room(bytes.length).put(bytes);
    return this;
  }

  /** Some bytes after their count. */
  public void value(byte[] bytes, int from, int length) {
    room(Integer.BYTES + length).putInt(length).put(bytes, from, length);
  }

  /** Text that ends in a zero byte, and so cannot hold one. */
  public MessageWriter text(String text) {
    return bytes(text.replace('\0', '\uFFFD').getBytes(UTF_8)).letter('\0');
  }

  public void warning(String message) {
    report('N', "WARNING", "01000", message).letter('\0').end();
  }

  /** An error after which the connection goes on. An empty detail is left out. */
  public void error(CuboidException failure, String detail) {
    report('E', "ERROR", failure.state().code(), failure.getMessage());
    if (!detail.isEmpty()) {
      letter('D').text(detail);
    }
    letter('\0').end();
  }

  /** Sends the error that ends the connection. */
  public void fatal(CuboidException failure) throws IOException {
    report('E', "FATAL", failure.state().code(), failure.getMessage()).letter('\0').end();
    flush();
  }

  private MessageWriter report(char type, String severity, String state, String message) {
    begin(type).letter('S').text(severity).letter('V').text(severity);
    return letter('C').text(state).letter('M').text(message);
  }

  /** Takes back the messages that have not been flushed. */
  public byte[] recall() {
    dropUnfinished();
    byte[] messages = Arrays.copyOf(buffer.array(), buffer.position());
    buffer.clear();
    return messages;
  }

  public boolean isFull() {
    return buffer.position() >= FULL;
  }

  public void flush() throws IOException {
    deadline.set(timeout);
    out.write(buffer.array(), 0, buffer.position());
    deadline.clear();
    buffer = buffer.capacity() > 4 * FULL ? ByteBuffer.allocate(2 * FULL) : buffer.clear();
  }

  public boolean isStalled() {
    return deadline.hasPassed();
  }

  private void dropUnfinished() {
    if (unfinished != NONE) {
      buffer.position(unfinished);
      unfinished = NONE;
    }
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      int needed = Math.addExact(buffer.position(), bytes);
      buffer = ByteBuffer.allocate(Math.max(needed, 2 * buffer.capacity())).put(buffer.flip());
    }
    return buffer;
  }
}
