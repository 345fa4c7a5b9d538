package io.cuboid.cli.progress;

import io.cuboid.database.execution.QueryProgress;
import io.cuboid.spi.source.ScanListener;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;

/** One statement's progress, redrawn in place and erased at the end. */
public final class ProgressLine implements AutoCloseable {
  private static final long QUIET_MILLIS = 1_000;
  private static final long REDRAW_MILLIS = 250;

  private final PrintWriter screen;
  private @Nullable Timer timer;
  private int drawnWidth;

  /** Draws nothing unless it is started. */
  public ProgressLine(PrintWriter screen) {
    this.screen = screen;
  }

  /** Starts the clock, and returns the listener that must be told of the statement's scans. */
  public synchronized ScanListener start() {
    QueryProgress progress = new QueryProgress(System::nanoTime);
    TimerTask redraw =
        new TimerTask() {
          @Override
          public void run() {
            draw(progress.describe());
          }
        };
    timer = new Timer("cuboid-progress", true);
    timer.schedule(redraw, QUIET_MILLIS, REDRAW_MILLIS);
    return progress;
  }

  public synchronized void sayAbove(String message) {
    erase();
    screen.println(message);
  }

  /** A writer to the same screen, whose first text ends this line. */
  public Writer yieldingTo(Writer out) {
    return new Writer() {
      @Override
      public void write(char[] text, int offset, int length) throws IOException {
        ProgressLine.this.close();
        out.write(text, offset, length);
      }

      @Override
      public void flush() throws IOException {
        out.flush();
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  @Override
  public synchronized void close() {
    if (timer != null) {
      timer.cancel();
      timer = null;
      erase();
    }
  }

  /** With spaces and carriage returns alone, which every terminal understands. */
  private synchronized void draw(String text) {
    if (timer != null) {
      screen.append('\r').append(text).append(" ".repeat(Math.max(0, drawnWidth - text.length())));
      screen.flush();
      drawnWidth = Math.max(drawnWidth, text.length());
    }
  }

  private void erase() {
    if (drawnWidth > 0) {
      // The terminal may have echoed a ^C after the text.
      screen.append('\r').append(" ".repeat(drawnWidth + 2)).append('\r').flush();
      drawnWidth = 0;
    }
  }
}
