package io.cuboid.engine.scalar;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.number.ExactNumbers;
import io.cuboid.engine.scalar.number.NumberPattern;
import io.cuboid.engine.scalar.time.DatePattern;
import io.cuboid.engine.scalar.time.DatePatternSyntax;
import io.cuboid.engine.scalar.time.DateTimes;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;

/** Writes dates and times as text, and reads them back. */
final class DateTextFunctions {
  private static final String TEXT_AND_PATTERN = "text TEXT, pattern VARCHAR";

  private DateTextFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Dates as text");
    family
        .define("to_char", "The moment or the number as text, by an Oracle or PostgreSQL pattern.")
        .form("moment DATETIME, pattern VARCHAR", Type.VARCHAR, writing(DatePatternSyntax::oracle))
        .form("time TIME, pattern VARCHAR", Type.VARCHAR, writing(DatePatternSyntax::oracle))
        .form(
            "x NUMBER, pattern VARCHAR",
            Type.VARCHAR,
            Kernel.ofValue(
                in -> in.prepared(1, NumberPattern::parse).write(NumberPattern.argument(in))))
        .rewrite("value ANY", "VARCHAR", castTo(Type.VARCHAR));
    Kernel javaStyle =
        Kernel.ofValue(
            in -> in.prepared(1, DatePatternSyntax::javaWriter).apply(DateTimes.dateTime(in, 0)));
    family
        .define(
            "date_format string",
            "The moment as text, by a Java pattern, or by a MySQL one if it has a `%`.")
        .form("moment DATETIME, pattern VARCHAR", Type.VARCHAR, javaStyle)
        .form("time TIME, pattern VARCHAR", Type.VARCHAR, javaStyle)
        .rewrite("value ANY", "VARCHAR", castTo(Type.VARCHAR));
    family
        .define("strftime", "The moment as text, by a C pattern.")
        .form(
            "moment DATETIME, pattern VARCHAR", Type.VARCHAR, writing(DatePatternSyntax::strftime));
    family
        .define(
            "to_date date",
            "The date of a moment, or the one that a text spells by an Oracle or PostgreSQL pattern.")
        .rewrite("moment DATETIME", "DATE", castTo(Type.DATE))
        .rewrite("text VARCHAR", "DATE", castTo(Type.DATE))
        .form(
            TEXT_AND_PATTERN,
            Type.DATE,
            Kernel.ofValue(in -> read(in, DatePatternSyntax::oracle, true).toLocalDate()));
    Kernel fromSeconds = Kernel.ofLong(DateTextFunctions::microsOfSeconds);
    family
        .define(
            "to_timestamp timestamp",
            "The timestamp that a text spells, by an Oracle or PostgreSQL pattern; or so many seconds after 1970.")
        .rewrite("moment DATETIME", "TIMESTAMP", castTo(Type.TIMESTAMP))
        .rewrite("text VARCHAR", "TIMESTAMP", castTo(Type.TIMESTAMP))
        .form(TEXT_AND_PATTERN, Type.TIMESTAMP, reading(DatePatternSyntax::oracle))
        .form("seconds DOUBLE", Type.TIMESTAMP, fromSeconds);
    family
        .define("time", "The time of day of a moment.")
        .rewrite("moment TIMESTAMP", "TIME", castTo(Type.TIME))
        .rewrite("text VARCHAR", "TIME", castTo(Type.TIME));
    family
        .define("strptime", "The timestamp that a text spells by a C pattern.")
        .form(TEXT_AND_PATTERN, Type.TIMESTAMP, reading(DatePatternSyntax::strftime));
    family
        .define("str_to_date", "The timestamp that a text spells by a MySQL pattern.")
        .form(TEXT_AND_PATTERN, Type.TIMESTAMP, reading(DatePatternSyntax::mysql));
    family
        .define(
            "from_unixtime",
            "The moment in UTC so many seconds after 1970; with a pattern, as `date_format` writes it.")
        .form("seconds DOUBLE", Type.TIMESTAMP, fromSeconds)
        .form(
            "seconds DOUBLE, pattern VARCHAR",
            Type.VARCHAR,
            Kernel.ofValue(
                in ->
                    in.prepared(1, DatePatternSyntax::javaWriter)
                        .apply(DateTimes.dateTime(microsOfSeconds(in)))));
    return family;
  }

  private static Function<List<Expr>, Expr> castTo(Type type) {
    return arguments -> arguments.get(0).as(type);
  }

  private static Kernel writing(Function<String, DatePattern> syntax) {
    return Kernel.ofValue(in -> in.prepared(1, syntax).write(DateTimes.dateTime(in, 0)));
  }

  private static Kernel reading(Function<String, DatePattern> syntax) {
    return Kernel.ofValue(in -> read(in, syntax, false));
  }

  private static LocalDateTime read(
      KernelArguments in, Function<String, DatePattern> syntax, boolean dateOnly) {
    return in.prepared(1, syntax)
        .read(in.text(0), dateOnly)
        .orElseThrow(
            () -> in.error(SqlState.BAD_DATETIME, "fails: the text is no date in that pattern"));
  }

  private static long microsOfSeconds(KernelArguments in) {
    double micros = Math.rint(in.asDouble(0) * 1e6);
    ExactNumbers.require(Math.abs(micros) < 0x1p63);
    return (long) micros;
  }
}
