package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.value.ColumnEvidence;
import io.cuboid.adapter.csv.value.ColumnFormat;
import io.cuboid.adapter.csv.value.InferredConventions;
import io.cuboid.adapter.csv.value.TextColumnProfile;
import io.cuboid.adapter.csv.value.ValueFormatOptions;
import io.cuboid.spi.plan.MistypedColumn;
import io.cuboid.spi.source.FileSummary;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** One or more files as one table, with their columns matched by name. */
final class CsvTable implements SourceTable {
  private final Source source;
  private final String name;
  private final List<Member> members = new ArrayList<>();
  private final List<Column> columns;
  private final DeclaredTypes declared;

  /** One of the table's files, with its fields by {@code Names.key} of their name. */
  record Member(SniffResult sniffed, Map<String, Field> fields) {}

  /** A column's position in one file, and the format of its values there. */
  record Field(int index, ColumnFormat format) {}

  CsvTable(Source source, String name, List<SniffResult> surveys, DeclaredTypes declared) {
    this.source = source;
    this.name = name;
    this.declared = declared;
    InferredConventions ofAll =
        InferredConventions.of(surveys.stream().flatMap(each -> each.columns().stream()).toList());
    Map<String, String> names = new LinkedHashMap<>();
    for (SniffResult sniffed : surveys) {
      InferredConventions conventions = InferredConventions.of(sniffed.columns()).or(ofAll);
      Map<String, Field> fields = new HashMap<>();
      for (ColumnEvidence column : sniffed.columns()) {
        ColumnFormat format =
            column.chooseFormat(conventions, sniffed.layout().dialect().delimiter());
        fields.put(Names.key(column.name()), new Field(fields.size(), format));
        names.putIfAbsent(Names.key(column.name()), column.name());
      }
      members.add(new Member(sniffed, fields));
    }
    columns = names.values().stream().map(this::column).toList();
  }

  List<Member> members() {
    return members;
  }

  /** How the first file was understood. */
  FileSummary summary() {
    SniffResult sniffed = members.get(0).sniffed();
    CsvLayout layout = sniffed.layout();
    List<String> marks =
        members.get(0).fields().values().stream()
            .flatMap(field -> field.format().decimalMark().stream())
            .distinct()
            .sorted()
            .toList();
    return new FileSummary(
        sniffed.file().name(),
        sniffed.stamp().size(),
        sniffed.rows(),
        columns,
        sniffed.file().options().encoding().name(),
        String.valueOf(layout.dialect().delimiter()).replace("\t", "\\t"),
        layout.nameLine() == 0 ? null : layout.nameLine(),
        marks.isEmpty() ? null : String.join(" and ", marks),
        InferredConventions.of(sniffed.columns()).showOrder());
  }

  @Override
  public Source source() {
    return source;
  }

  @Override
  public String qualifiedName() {
    return name;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Optional<String> whyText(int field) {
    if (!columns.get(field).type().equals(Type.VARCHAR)) {
      return Optional.empty();
    }
    if (isUntyped(field)) {
      return Optional.of(
          "Column '%s' of %s has no values to show its type; give types"
              .formatted(columns.get(field).name(), name));
    }
    return evidence(columns.get(field).name())
        .flatMap(column -> column.whyText().stream())
        .findFirst();
  }

  @Override
  public boolean isUntyped(int field) {
    String column = columns.get(field).name();
    return declared.of(column) == null && evidence(column).allMatch(ColumnEvidence::isBlank);
  }

  @Override
  public Optional<MistypedColumn> mistypedColumn(int field) {
    Column column = columns.get(field);
    if (!column.type().equals(Type.VARCHAR)) {
      return Optional.empty();
    }
    List<MistypedColumn> found = new ArrayList<>();
    Member dated = null;
    Member undated = null;
    for (Member member : members) {
      Field own = member.fields().get(Names.key(column.name()));
      if (own != null && !own.format().type().equals(Type.NULL)) {
        Optional.ofNullable(member.sniffed().mistypings().get(own.index())).ifPresent(found::add);
        boolean hasDates = List.of(Type.DATE, Type.TIMESTAMP).contains(own.format().type());
        dated = hasDates ? member : dated;
        undated = hasDates ? undated : member;
      }
    }
    if (dated != null && undated != null) {
      ValueFormatOptions valueOptions = dated.sniffed().file().options().valueOptions();
      found.add(
          new MistypedColumn(
              "Column '%s' has dates in %s but not in %s, so they would be compared as text; correct that file, or give null_text, date_format or types"
                  .formatted(
                      column.name(),
                      dated.sniffed().file().name(),
                      undated.sniffed().file().name()),
              true,
              text -> TextColumnProfile.isDate(text, valueOptions)));
    }
    return found.stream()
        .reduce(
            (one, other) ->
                new MistypedColumn(
                    one.message(),
                    one.dates() || other.dates(),
                    one.spellsOtherwise().or(other.spellsOtherwise())));
  }

  private Stream<ColumnEvidence> evidence(String column) {
    return members.stream()
        .filter(member -> member.fields().containsKey(Names.key(column)))
        .map(
            member ->
                member
                    .sniffed()
                    .columns()
                    .get(Objects.requireNonNull(member.fields().get(Names.key(column))).index()));
  }

  @Override
  public OptionalLong estimatedRows() {
    return OptionalLong.of(members.stream().mapToLong(member -> member.sniffed().rows()).sum());
  }

  private Column column(String column) {
    Type type = declared.of(column);
    if (type != null) {
      return new Column(column, type);
    }
    List<ColumnFormat> formats =
        members.stream()
            .map(member -> member.fields().get(Names.key(column)))
            .filter(Objects::nonNull)
            .map(Field::format)
            .toList();
    return new Column(column, ColumnFormat.commonType(formats));
  }
}
