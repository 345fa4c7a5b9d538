package io.cuboid.tck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.jdbc.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, as a program. */
class CuboidJarIT {
  @TempDir Path folder;

  @Test
  void itRunsTheDemoAndSqlUnderAnAsciiLocale() throws Exception {
    String database = folder.resolve("demo").toString();
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            SELECT '好' t, count(*) n FROM customer c
            WHERE EXISTS (SELECT 1 FROM employees e WHERE e.employee_id = c.employee_id);
            SELECT regoin FROM employees;
            """);

    assertThat(java("demo", database, "--rows", "2000").result()).contains("jdbc:cuboid:");
    Outcome outcome = java("sql", database, "--format", "csv", "-f", script.toString());

    assertThat(outcome.out()).as(outcome.err()).isEqualTo("t,n\n好,2000\n");
    assertThat(outcome.err()).hasLineCount(1).contains("42703", "did you mean 'region'");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void itHoldsNoClassOrDriverThatCouldClash() throws IOException {
    try (JarFile jar = new JarFile(Outcome.JAR.toFile())) {
      assertThat(
              jar.stream()
                  .map(JarEntry::getName)
                  .filter(name -> name.endsWith(".class"))
                  .filter(
                      name ->
                          !name.matches(
                              "(META-INF/versions/\\d+/)?(io/cuboid|org/mariadb|org/postgresql)/.*")))
          .isEmpty();
      byte[] drivers =
          jar.getInputStream(jar.getEntry("META-INF/services/java.sql.Driver")).readAllBytes();
      assertThat(new String(drivers, UTF_8).lines())
          .containsExactlyInAnyOrder(
              "io.cuboid.jdbc.Driver", "org.mariadb.jdbc.Driver", "org.postgresql.Driver");
      assertThat(jar.stream().map(JarEntry::getName))
          .noneMatch(name -> name.matches("(META-INF/services/)?org[./]jline.*"))
          .noneMatch(name -> name.matches(".*\\.(so|dll|jnilib)"));
      assertThat(jar.getEntry("META-INF/LGPL-2.1.txt")).isNotNull();
      assertThat(jar.stream().map(entry -> entry.getName().replaceFirst(".*/page/", "")))
          .contains(
              "index.html", "echarts/echarts.common.min.js", "echarts/LICENSE", "echarts/NOTICE");
    }
  }

  @Test
  void sqlLogsInWithThePasswordFromTheEnvironment() throws Exception {
    try (Served server = Served.of(folder)) {
      Outcome.of("sql", folder.toString(), "-e", "CREATE USER ann PASSWORD 'ann secret' ADMIN")
          .result();
      String[] command = {
        "sql", server.url(), "--user", "ann", "--format", "csv", "-e", "SELECT 7 n"
      };

      assertThat(java(Map.of("CUBOID_PASSWORD", "ann secret"), command).result())
          .isEqualTo("n\n7\n");
      Outcome without = Outcome.of(command);
      assertThat(without.status()).isEqualTo(1);
      assertThat(without.err()).contains("28000", "CUBOID_PASSWORD");
    }
  }

  private static Outcome java(String... arguments) throws IOException, InterruptedException {
    return java(Map.of(), arguments);
  }

  private static Outcome java(Map<String, String> variables, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("-jar", Outcome.JAR.toString()));
    command.addAll(List.of(arguments));
    return Outcome.ofJava(Outcome.JAVA_HOME, variables, command);
  }
}
