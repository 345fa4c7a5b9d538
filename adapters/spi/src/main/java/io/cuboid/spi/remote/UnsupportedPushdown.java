package io.cuboid.spi.remote;

import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.source.PushdownResult;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Ends the translation of an offered plan at the first part that is not on the adapter's
 * allow-list.
 */
public final class UnsupportedPushdown extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The reason completes "kept in Cuboid because ...". */
  public UnsupportedPushdown(String reason) {
    super(reason, null, false, false);
  }

  /** Runs a translation, and returns its scan as exact, or the reason it was refused. */
  public static PushdownResult attempt(Supplier<ScanHandle> translation) {
    try {
      return new PushdownResult.Exact(translation.get());
    } catch (UnsupportedPushdown refusal) {
      return new PushdownResult.Declined(Objects.requireNonNull(refusal.getMessage()));
    }
  }
}
