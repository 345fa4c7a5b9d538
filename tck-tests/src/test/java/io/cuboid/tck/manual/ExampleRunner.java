package io.cuboid.tck.manual;

import io.cuboid.database.session.SqlScript;
import io.cuboid.tck.cli.Outcome;
import io.cuboid.tck.jdbc.Served;
import io.cuboid.tck.manual.ManualPage.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Runs the manual's examples, and returns their output as a page would show it.
 *
 * @param folder stands in for the folder {@code shop} that the pages open
 * @param connection to that folder
 */
public record ExampleRunner(Path folder, Connection connection, Executor executor) {
  private static final String SERVER_URL = "jdbc:cuboid://127.0.0.1:8765";
  private static final LocalDate DAY = LocalDate.of(2026, 3, 1);
  private static final Pattern SHELL_WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");

  /** Runs one statement as {@link #execute} does, perhaps after adapting it to the test. */
  public interface Executor {
    String execute(Connection connection, String sql) throws SQLException;
  }

  public String run(Example example) throws SQLException, IOException, InterruptedException {
    return switch (example.language()) {
      case "sql" -> runSql(example.code());
      case "java" -> runJava(example.code());
      default -> runCommand(example.code());
    };
  }

  /** A line {@code -- as NAME} logs in as that user. The output is the last statement's. */
  public String runSql(String sql) throws SQLException {
    List<String> parts = List.of(sql.split("(?m)^-- as ", -1));
    String output = runScript(connection, parts.get(0));
    for (String part : parts.subList(1, parts.size())) {
      String[] userAndSql = part.split("\n", 2);
      try (Connection theirs =
          DriverManager.getConnection("jdbc:cuboid:" + folder, userAndSql[0], "...")) {
        output = runScript(theirs, userAndSql[1]);
      }
    }
    return output;
  }

  private String runScript(Connection user, String script) throws SQLException {
    String output = "";
    for (SqlScript.Statement each : SqlScript.split(script)) {
      try {
        output = executor.execute(user, each.sql());
      } catch (SQLException e) {
        throw new SQLException(e.getMessage() + "\nin: " + each.sql(), e);
      }
    }
    return output;
  }

  /** As the body of a program, which has a {@code connection} if the example opens none. */
  private String runJava(String code) throws IOException, InterruptedException {
    String opening =
        code.contains("DriverManager")
            ? ""
            : "Connection connection = DriverManager.getConnection(\"jdbc:cuboid:shop\");";
    Path program =
        Files.writeString(
            folder.resolve("Sample.java"),
            "import java.sql.*; import java.time.*; class Sample { public static void main(String[] a) throws Exception {"
                + inFolder(opening + code)
                + "} }");
    List<String> arguments =
        List.of("-cp", System.getProperty("java.class.path"), program.toString());
    return Outcome.ofJava(Outcome.JAVA_HOME, Map.of(), arguments).result();
  }

  private String runCommand(String line) throws IOException {
    if (line.contains(SERVER_URL)) {
      try (Served server = Served.of(folder)) {
        return runJar(line.replace(SERVER_URL, server.url()));
      }
    }
    return runJar(line);
  }

  private String runJar(String line) {
    String[] arguments =
        SHELL_WORD
            .matcher(line.split("cuboid\\.jar ", 2)[1])
            .results()
            .map(word -> Objects.requireNonNullElse(word.group(1), word.group(2)))
            .map(word -> word.equals("shop") ? folder.toString() : inFolder(word))
            .toArray(String[]::new);
    return Outcome.of(arguments).result();
  }

  private String inFolder(String text) {
    return text.replace("jdbc:cuboid:shop", "jdbc:cuboid:" + folder);
  }

  /** Gives each parameter some value. Returns the rows as a Markdown table, or else empty text. */
  public static String execute(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      ParameterMetaData parameters = statement.getParameterMetaData();
      for (int at = 1; at <= parameters.getParameterCount(); at++) {
        statement.setObject(at, parameters.getParameterType(at) == Types.DATE ? DAY : "1");
      }
      return statement.execute() ? table(statement.getResultSet()) : "";
    }
  }

  private static String table(ResultSet result) throws SQLException {
    int columns = result.getMetaData().getColumnCount();
    List<String> names = new ArrayList<>();
    for (int column = 1; column <= columns; column++) {
      names.add(result.getMetaData().getColumnLabel(column));
    }
    StringBuilder table = new StringBuilder(line(names));
    table.append(line(Collections.nCopies(columns, "---")));
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int column = 1; column <= columns; column++) {
        values.add(Objects.requireNonNullElse(result.getString(column), "NULL"));
      }
      table.append(line(values));
    }
    return table.toString();
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
