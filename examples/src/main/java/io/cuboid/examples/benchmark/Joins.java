package io.cuboid.examples.benchmark;

import io.cuboid.cli.demo.SmallTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** A star join on {@code customer}. */
final class Joins {
  private static final String STAR =
      """
      select e.region, sum(c.balance), count(*)
      from customer c join employees e on c.employee_id = e.employee_id
      where c.flag1 = '1' and e.hire_date >= date '1993-01-01'
      group by e.region
      """;

  private Joins() {}

  static void run(Data data) throws SQLException, IOException {
    try (Race race = new Race(data, 2)) {
      loadEmployees(race, data);
      Race.Medians star = race.time(new Race.Query(STAR, false));
      data.scoreboard()
          .add(
              Score.speed(
                  "Star join to 9,000 employees, filtered, by region",
                  star,
                  Score.Target.atLeast(1.5)));
    }
  }

  static void loadEmployees(Race race, Data data) throws SQLException, IOException {
    Path folder = Files.createDirectories(data.folder().resolve("small"));
    SmallTables.write(folder);
    race.executeOnBoth(
        "create table if not exists employees as select cast(employee_id as integer) as employee_id,"
            + " employee_name, region, hire_date from read_csv("
            + Data.literal(folder.resolve("employees.csv"))
            + ")");
  }
}
