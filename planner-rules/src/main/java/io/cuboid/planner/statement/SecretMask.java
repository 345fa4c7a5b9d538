package io.cuboid.planner.statement;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the secrets in a source's options. A {@code ${NAME}} only names one, and stays. */
public final class SecretMask {
  private static final String SECRET_NAME =
      "(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|key|credentials?)";
  private static final Pattern SECRET_OPTION =
      Pattern.compile(SECRET_NAME + "|authorization|webhook");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{\\w+}");

  /** In {@code ?password=secret&...}, where a secret may hold anything but the next property. */
  private static final Pattern URL_PROPERTY =
      Pattern.compile("(?is)(" + SECRET_NAME + "\\d*\\s*=)(.*?)(?=&\\w+=|$)");

  private static final Pattern URL = Pattern.compile("(?i)^\\s*jdbc:|://");

  /** The properties of a URL that say where to connect and how, and never hold a secret. */
  private static final String HARMLESS_NAME =
      "user(?:name)?|host|port|(?:server|instance|database|application)_?name|database|db|catalog"
          + "|(?:current)?schema|warehouse|role|ssl_?mode|(?:server|connection)?time_?zone"
          + "|characterEncoding|\\w*timeout|description|address|protocol|connect_data|service_name|sid";

  /**
   * Drivers name their secrets freely, so any other property counts as one, unless its value is
   * true, false or a reference.
   */
  private static final Pattern OTHER_PROPERTY =
      Pattern.compile(
          "(?is)(?<![\\w.-])(?!(?:"
              + HARMLESS_NAME
              + ")\\s*=)([\\w.-]++\\s*=)(?!(?:true|false|\\$\\{\\w+})(?:[;&][\\w.-]+=|;?$))(.*?)(?=&\\w+=|$)");

  /** In {@code //user:secret@host}, but not {@code //host:port/db?user=name@domain}. */
  private static final Pattern URL_LOGIN =
      Pattern.compile("(?s)(//[^/:@]*:)(?!\\d+[/;?,][^@]*=)(.*)(?=@)");

  /** In Oracle's {@code jdbc:oracle:thin:user/secret@host}. */
  private static final Pattern SLASH_LOGIN =
      Pattern.compile("(?s)^(jdbc:[^/@=]*[^/@=:]/)(.*)(?=@)");

  private SecretMask() {}

  /** A statement's text for listings, without its literals if one of them may be a secret. */
  public static String maskIn(Command command, String sql) {
    if (!(command instanceof AccessChange.CreateUser
        || command instanceof AccessChange.SetPassword
        || (command instanceof Command.Create create
            && (create.definition() instanceof ObjectDefinition.Source
                || create.definition() instanceof ObjectDefinition.WideTable)))) {
      return sql;
    }
    StringBuilder masked = new StringBuilder();
    for (Lexeme lexeme : Lexeme.all(sql)) {
      boolean literal =
          lexeme.kind() == Lexeme.Kind.TEXT
              || lexeme.kind() == Lexeme.Kind.ESCAPED_TEXT
              || Character.isDigit(sql.charAt(lexeme.start()));
      masked.append(literal ? "'***'" : lexeme.isBlank() ? " " : lexeme.in(sql));
    }
    return masked.toString();
  }

  static Map<String, String> mask(Map<String, String> options) {
    Map<String, String> shown = new LinkedHashMap<>(options);
    shown.replaceAll(SecretMask::mask);
    return shown;
  }

  static String mask(String option, String value) {
    if (SECRET_OPTION.matcher(option).find()) {
      return hidden(value);
    }
    String masked = maskIn(maskIn(maskIn(value, URL_PROPERTY), URL_LOGIN), SLASH_LOGIN);
    return URL.matcher(value).find() ? maskIn(masked, OTHER_PROPERTY) : masked;
  }

  private static String maskIn(String value, Pattern pattern) {
    return pattern
        .matcher(value)
        .replaceAll(found -> Matcher.quoteReplacement(found.group(1) + hidden(found.group(2))));
  }

  private static String hidden(String secret) {
    return secret.isEmpty() || REFERENCE.matcher(secret).matches() ? secret : "***";
  }
}
