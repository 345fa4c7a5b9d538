package io.cuboid.server.postgres.wire;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * The messages of a client that has logged in. A thread of their own reads them ahead, and so
 * notices at once when the client goes away in the middle of a query.
 */
public final class MessageReader {
  private static final int READ_AHEAD_BYTES = 1 << 20;
  private static final int BYTES_BESIDE_BODY = 100;

  private final InputStream in;
  private final PostgresLimits limits;
  private final Deadline deadline = new Deadline();
  private final Deque<FrontendMessage> messages = new ArrayDeque<>();
  private int bytes;
  private boolean closed;

  public MessageReader(InputStream in, PostgresLimits limits) {
    this.in = new BufferedInputStream(in);
    this.limits = limits;
  }

  /** Reads until the client says goodbye, or this is closed. */
  public void fill() throws IOException {
    for (int type = in.read(); type != 'X'; type = in.read()) {
      if (type < 0) {
        throw new EOFException();
      }
      deadline.set(limits.message());
      FrontendMessage message = FrontendMessage.read(type, in, PostgresLimits.MESSAGE_BYTES);
      deadline.clear();
      if (!put(message)) {
        return;
      }
    }
  }

  public boolean isStalled() {
    return deadline.hasPassed();
  }

  /** Waits for the next message; there is none once this is closed. */
  public synchronized Optional<FrontendMessage> take() {
    while (messages.isEmpty() && !closed) {
      await();
    }
    if (closed) {
      return Optional.empty();
    }
    FrontendMessage message = messages.remove();
    bytes -= message.size() + BYTES_BESIDE_BODY;
    notifyAll();
    return Optional.of(message);
  }

  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private synchronized boolean put(FrontendMessage message) {
    messages.add(message);
    bytes += message.size() + BYTES_BESIDE_BODY;
    notifyAll();
    while (bytes > READ_AHEAD_BYTES && !closed) {
      await();
    }
    return !closed;
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers wait in a loop.
  private synchronized void await() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      close();
    }
  }
}
