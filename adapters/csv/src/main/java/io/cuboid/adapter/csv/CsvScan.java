package io.cuboid.adapter.csv;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.type.Column;
import java.util.List;

/** Some columns of a table. Each part of each file is a split. */
record CsvScan(CsvTable table, List<Integer> fields) implements ScanHandle {
  /** One part of one file. */
  record Split(CsvTable.Member member, SniffResult.Part part) {}

  @Override
  public List<String> describe() {
    List<CsvTable.Member> members = table.members();
    SniffResult first = members.get(0).sniffed();
    return List.of(
        members.size() == 1
            ? "CSV file "
                + first.file().name()
                + ", split at "
                + first.layout().dialect().showDelimiter()
            : members.size() + " CSV files, from " + first.file().name());
  }

  @Override
  public Splits open(ScanContext context) {
    table.members().forEach(member -> member.sniffed().checkUnchanged());
    List<Column> columns = fields.stream().map(table.columns()::get).toList();
    List<Split> splits =
        table.members().stream()
            .flatMap(
                member -> member.sniffed().parts().stream().map(part -> new Split(member, part)))
            .toList();
    return new Splits() {
      @Override
      public int count() {
        return splits.size();
      }

      @Override
      public Cursor cursor() {
        return new CsvCursor(splits, columns, context);
      }
    };
  }
}
