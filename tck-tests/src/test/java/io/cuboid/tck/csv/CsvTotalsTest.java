package io.cuboid.tck.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows of totals are never summed as data. In the tables, {@code " / "} separates the lines. */
class CsvTotalsTest extends CsvFolder {
  private static final String SUM = "SELECT sum(v) FROM t";
  private static final String SUM_WITHOUT =
      "SELECT sum(v) FROM read_csv('t.csv', keep_totals => false)";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          k,v / Oslo,1 / Rome,10 / Total,11 / Source: head office,                       | 4 | 11
          k,v / Oslo,1 / Rome,10 / Total for January,11                                  | 4 | 11
          k,v / Oslo,1 / Rome,2 / Subtotal,3 / Tax,5 / Amount due (total),8              | 4 | 8
          k,v / Oslo,1 / Rome,10 / Total,11 / Bern,100                                   | 4 | 111
          k,v / Oslo,1 / Rome,10 / Total,50                                              | 4 | 11
          k,v / Oslo,1 / Rome,10 / Total,11 / Total,22                                   | 4 | 11
          k,v / Oslo,1 / Rome,10 / Итого,11                                              | 4 | 11
          k,v / Oslo,1 / Rome,10 / Toplam:,11                                            | 4 | 11
          k,v / Oslo,1 / Rome,10 / ,11                                                   | 4 | 11
          k,v / Oslo,1 / Rome,10 / Bern,100 / Yhteensä,111                               | 5 | 111
          k;v / Oslo;1.412,07 / Rome;95,50 / Razem;1.507,57                              | 4 | 1507.57
          k,v / a,333.33 / b,333.33 / c,333.34 / d,120.11 / Razem,1120.12                | 6 | 1120.11
          k,v / a,412.07 / b,-95.50 / c,-20.11 / Saldo,296.46                            | 5 | 296.46
          k,v,mean / Oslo,1,4 / Rome,10,6 / Total for January,11,5                       | 4 | 11
          year,k,v / 2026,Oslo,1 / 2026,Rome,10 / 2026,Total,11                          | 4 | 11
          v,k / 1,Oslo / 10,Rome / 11,Total                                              | 4 | 11
          day,v / 15/01/2026,1 / 16/01/2026,10 / Razem,11                                | 4 | 11
          k,v / a,1 / b,10 / Total,11 / c,1 / d,2 / e,3 / Total,6                        | 4 | 17
          k,v / a,1 / b,10 / Total,11 /  / k,v / c,100 / Total,100 / Grand total,111     | 4 | 111
          k,v / a,10 / b,20 / Total,31 / c,100 / d,200 / Total,305                       | 4 | 330
          k,v / a,1 / b,10 / Razem,11 / c,100 / d,1000 / Razem,1100                      | 4 | 1111
          r,k,v / North,a,1 / North,b,10 / North Total,,11 / South,c,7 / South Total,,7  | 4 | 18
          r,k,v / East,a,5 / East Total,,5 / West,b,1 / ,c,2 / West Total,,3 / Grand Total,,8 | 3 | 8
          r,k,v / Est,a,5 / Est Razem,,5 / Sud,b,1 / Sud,c,10 / Sud Razem,,11 / Ogółem,,16 | 3 | 16
          r,k,v / 北部,甲,1 / 北部,乙,10 / 北部汇总,,11 / 南部,丙,7 / 南部汇总,,7          | 4 | 18
          r,k,v / N,a,1 / N,a,10 / N,a Total,11 / N,b,5 / N,b Total,5 / N Total,,16 / S,c,0 / S,c Total,0 / S Total,,0 / Grand Total,,16 | 4 | 16
          k,v / Oslo,12 / Rome,34 / Bern,9 / Razem,55                                    | 5 | 55
          k,v / Oslo,1.2 / Rome,3.4 / Bern,2.9 / Yhteensä,7.5                            | 5 | 7.5
          k,v / Oslo,120 / Rome,340 / Bern,95 / Total for January,1555 / Source: x,      | 5 | 555
          k,v / Oslo,120 / Rome,340 / Bern,95 / Total (all 12 cities),1555               | 5 | 555
          d,k,v / 2026-01-01,a,412.07 / 2026-01-02,b,95.50 / 2026-01-31,Total,507.57     | 4 | 507.57
          d,k,v / 2026-01-01,a,412.07 / 2026-01-02,b,95.50 / 2026-01-31,,507.57          | 4 | 507.57
          d,k,v / 2026-01-01,a,412.07 / 2026-01-01,b,95.50 / 2026-01-01,Razem,507.57     | 4 | 507.57
          k,v / Total,11 / Oslo,1 / Rome,10                                              | 2 | 11
          k,v / World,81234 / Asia,47001 / Africa,14230 / Rest,20003                     | 2 | 81234
          k,v / Total,11 / Men,5 / Women,6 / Total,7 / Men,3 / Women,4                   | 2 | 18
          k,v / North,11 / Oslo,1 / Riga,10 / South,7 / Rome,7 / Bari,0 / West,5 / Cork,5 / Grand Total,23 | 2 | 23
          k,v / Shell,5 / Total,3 / BP,7 / Total,15                                      | 5 | 15
          k,v / Shell,1 / BP,2 / Total,3 / Eni,4 / Total,10                              | 6 | 10
          """)
  void totalsAreRefusedOrLeftOut(String lines, int row, String sum) throws Exception {
    writeLines(lines);
    assertFails(SUM, "22", "t.csv, row " + row + ":", "keep_totals");
    assertThat(rows(SUM_WITHOUT)).isEqualTo(sum);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k,v / a,1 / b,2 / c,3",
        "k,v / Oslo,1 / Rome,10 / Bern,11",
        "k,v / a,100 / b,200 / ,300",
        "k,v / a,125 / b,250 / c,375",
        "k,v / a,1 / b,2 / c,3 / a,10 / b,20 / c,30",
        "id,k,v,w / 1,a,10,1.5 / 2,b,20,3.0 / 3,,30,4.5",
        "id,k,v / 1,Shell,50 / 2,BP,70 / 3,Total,20 / 4,Eni,10",
        "k,v / Acme,1 / Beta,10 / Total Wine,100",
        "k,v / Shell,1 / BP,2 / TotalEnergies,3",
        "k,v / Total users,5 / Total orders,7 / Total visits,12",
        "k,v / Mobile,50 / Desktop,27 / Tablet,13 / Other,10",
        "k,v / Debit,123.45 / CREDIT,123.45 / Debit,67.89 / CREDIT,67.89 / Debit,5.01 / CREDIT,5.01",
        "k,v / a,1 / b,2 / c,4 / d,8 / e,16 / f,32 / g,64 / h,128 / i,256 / j,512 / k,1024",
        "k,v / a,1 / b,1 / c,2 / d,4 / e,8 / f,16 / g,32 / h,64 / i,128 / j,256 / k,512",
        "d,k,v / 2026-01-01,Invoice,412.07 / 2026-01-02,Invoice,95.50 / 2026-01-20,Payment,507.57 / 2026-02-01,Invoice,88.10",
        "d,k,v / 13.01.2026,Sale,412.07 / 14.01.2026,Sale,95.50 / 15.01.2026,Sale,7.11 / 15.01.2026,PAID,514.68",
        "d,k,v / 20 Jan 2026,Payment,5507.57 / 2 Jan 2026,Invoice,95.50 / 1 Jan 2026,Invoice,5412.07",
        "k,v / a,0 / b,0 / c,0",
      })
  void ordinaryTablesKeepEveryRow(String lines) throws Exception {
    writeLines(lines);
    String count = String.valueOf(lines.split(" / ").length - 1);
    assertThat(rows("SELECT count(*) FROM t")).isEqualTo(count);
    assertThat(rows("SELECT count(*) FROM read_csv('t.csv', keep_totals => false)"))
        .isEqualTo(count);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Total,555 / Count,3",
        "Sum,555 / Average,185",
        "Razem,555 / Średnia,185",
        "Total,555 / Highest,340"
      })
  void statisticsBelowATotalAreNotData(String ending) throws Exception {
    writeLines("k,v / Oslo,120 / Rome,340 / Bern,95 / " + ending);
    assertFails(SUM, "22", "row 5", "keep_totals");
    assertFails(SUM_WITHOUT, "22", "row 6", "footer");
    assertThat(rows("SELECT sum(v) FROM read_csv('t.csv', footer => 2)")).isEqualTo("555");
  }

  @ParameterizedTest
  @CsvSource({"450, 110, 5", "450, 3, 1", "60000, 4, 3"})
  void groupsMayFollowRowsThatBelongToNone(int plain, int groups, int size) throws Exception {
    Random random = new Random(plain);
    StringBuilder text = new StringBuilder("k,v\n");
    long all = 0;
    for (int group = -1; group < groups; group++) {
      long sum = 0;
      for (int value : random.ints(group < 0 ? plain : size + group % 2, 100, 1_000).toArray()) {
        text.append("x,").append(value).append('\n');
        sum += value;
      }
      text.append(group < 0 ? "" : "G" + group + " Total," + sum + "\n");
      all += sum;
    }
    write("t.csv", text.toString());
    assertFails(SUM, "22", "row " + (plain + size + 2) + ": 'G0 Total'");
    assertThat(rows(SUM_WITHOUT)).isEqualTo(String.valueOf(all));
  }

  @Test
  void aFirmCalledTotalIsData() throws Exception {
    writeLines("k,v / Shell,5 / Total,3 / BP,7 / Shell,6 / Total,4");
    assertThat(rows(SUM)).isEqualTo("25");
  }

  @Test
  void totalsThatAreLeftOutSwayNoTypeAndMayBeShort() throws Exception {
    writeLines("day,v,note / 15/01/2026,1,a / 16/01/2026,10,b / Total,11");
    assertThat(answer("SELECT max(day) d, max(v) v FROM read_csv('t.csv', keep_totals => false)"))
        .isEqualTo("d DATE, v BIGINT: 2026-01-16|10");
  }

  @Test
  void subtotalsThatCannotBePlacedAreAnErrorEvenWhenTotalsAreLeftOut() throws Exception {
    writeLines("k,v / Europe,16 / North,11 / a,1 / b,10 / South,5 / c,2 / d,3 / Grand Total,16");
    assertFails(SUM_WITHOUT, "22", "row 9", "subtotals");
    assertThat(rows("SELECT sum(v) FROM read_csv('t.csv', keep_totals => true)")).isEqualTo("64");
  }

  @ParameterizedTest
  @CsvSource({"1, 9000", "3, 3000", "900, 10"})
  void totalsAreFoundFarDownUnderAnyName(int sections, int rows) throws Exception {
    Random random = new Random(sections);
    StringBuilder text = new StringBuilder("k,v\n");
    long all = 0;
    for (int section = 0; section < sections; section++) {
      long sum = 0;
      for (int value : random.ints(rows, 1, 10_000).toArray()) {
        text.append("x,").append(value).append('\n');
        sum += value;
      }
      text.append("Razem,").append(sum).append('\n');
      all += sum;
    }
    write("t.csv", text + "Printed by head office,\n");

    assertFails(SUM, "22", "row " + (rows + 2) + ": 'Razem'");
    assertThat(rows(SUM_WITHOUT)).isEqualTo(String.valueOf(all));
  }

  @Test
  void aLongSectionMayComeBeforeAShortOne() throws Exception {
    write(
        "t.csv", "k,v\n" + "x,3\ny,4\n".repeat(2_000) + "North Total,14000\nz,5\nSouth Total,5\n");
    assertFails(SUM, "22", "row 4002: 'North Total'");
    assertThat(rows(SUM_WITHOUT)).isEqualTo("14005");
  }

  @Test
  void aTotalIsFoundAboveOrBelowManyParts() throws IOException, SQLException {
    String rows = ("x".repeat(99) + ",1.25\n" + "y".repeat(99) + ",0.01\n").repeat(50_001);
    write("t.csv", "k,v\n" + rows + "Razem,63001.26\n");
    assertFails(SUM, "22", "row 100004: 'Razem'");
    write("t.csv", "k,v\nAll,63001.26\n" + rows);
    assertThat(rows(SUM_WITHOUT)).isEqualTo("63001.26");
  }
}
