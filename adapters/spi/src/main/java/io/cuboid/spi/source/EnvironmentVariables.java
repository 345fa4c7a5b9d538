package io.cuboid.spi.source;

import io.cuboid.spi.error.SqlState;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the secrets that an option names as {@code ${NAME}}. A doubled dollar sign before the
 * brace stands for a plain one.
 */
public final class EnvironmentVariables {
  private static final Pattern SECRET = Pattern.compile("\\$\\$\\{|\\$\\{(\\w+)}");

  private EnvironmentVariables() {}

  /** {@code needer} names what needs the variable, and starts the message if it is unset. */
  public static String fill(String typed, String needer) {
    return SECRET
        .matcher(typed)
        .replaceAll(secret -> Matcher.quoteReplacement(read(secret.group(1), needer)));
  }

  private static String read(@Nullable String variable, String needer) {
    String value = variable == null ? "${" : System.getenv(variable);
    if (value == null) {
      throw SqlState.SOURCE_UNREACHABLE.error(
          needer + " needs the environment variable " + variable + ", which is unset");
    }
    return value;
  }
}
