package io.cuboid.database.execution;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Limits how many statements work at once. A statement takes a slot to start and for each batch, so
 * a client that is slow to read, or leaves a result open, keeps nobody waiting.
 */
public final class AdmissionControl {
  private final Deque<Object> waiting = new ArrayDeque<>();
  private final Map<String, AdmissionControl> reserved = new ConcurrentHashMap<>();
  private final int count;
  private int free;

  public AdmissionControl(int count) {
    this.count = count;
    free = count;
  }

  public static AdmissionControl unbounded() {
    return new AdmissionControl(Integer.MAX_VALUE);
  }

  public boolean isBounded() {
    return count < Integer.MAX_VALUE;
  }

  /** A second set of as many slots, which only this admin uses. */
  public AdmissionControl reservedFor(String admin) {
    return reserved.computeIfAbsent(admin, name -> new AdmissionControl(count));
  }

  /** Queues for a slot, unless the statement is cancelled first. */
  public synchronized void acquire(Cancellation cancellation) {
    Object ticket = new Object();
    waiting.add(ticket);
    try (Cancellation.Registration unused = cancellation.whenCancelled(this::wake)) {
      while (free == 0 || !ticket.equals(waiting.peek())) {
        cancellation.check();
        wait();
      }
      free--;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error("The thread was interrupted", e);
    } finally {
      waiting.remove(ticket);
      notifyAll();
    }
  }

  public synchronized void release() {
    free++;
    notifyAll();
  }

  private synchronized void wake() {
    notifyAll();
  }
}
