package io.cuboid.jdbc;

import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;

/**
 * Avatica's first connection and result start Protocol Buffers, a secure random generator and the
 * locale data. Another thread does that while a JVM's first database is being opened.
 */
final class AvaticaPreloader {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private AvaticaPreloader() {}

  static <T> T during(Supplier<T> opening) {
    if (STARTED.getAndSet(true)) {
      return opening.get();
    }
    CompletableFuture<?> loaded =
        CompletableFuture.supplyAsync(
            () ->
                List.of(
                    new ConnectionPropertiesImpl(),
                    UUID.randomUUID(),
                    Calendar.getInstance(Locale.ROOT)),
            task -> {
              Thread thread = new Thread(task, "cuboid-preloading");
              thread.setDaemon(true);
              thread.start();
            });
    try {
      return opening.get();
    } finally {
      // Whatever fails there fails again where it is needed, and is reported then.
      loaded.exceptionally(failure -> null).join();
    }
  }
}
