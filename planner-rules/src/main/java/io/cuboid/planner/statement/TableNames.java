package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Finds the tables that a query names, without looking any of them up. */
public final class TableNames {
  private final List<QualifiedName> found = new ArrayList<>();

  private TableNames() {}

  public static List<QualifiedName> in(Query query) {
    return in(query.syntax());
  }

  private static List<QualifiedName> in(SqlNode query) {
    TableNames names = new TableNames();
    names.search(query, Set.of());
    return names.found;
  }

  static List<QualifiedName> inFrom(SqlNode from) {
    TableNames names = new TableNames();
    names.item(from, Set.of());
    names.search(from, Set.of());
    return names.found;
  }

  private void search(SqlNode root, Set<String> commonTables) {
    List<SqlWith> scopes = new ArrayList<>();
    for (SqlNode node :
        Syntax.nodes(root, each -> !(each instanceof SqlWith with && scopes.add(with)))) {
      if (node instanceof SqlSelect select) {
        item(select.getFrom(), commonTables);
      }
    }
    for (SqlWith with : scopes) {
      Set<String> inner = new HashSet<>(commonTables);
      for (SqlNode item : with.withList) {
        search(((SqlWithItem) item).query, inner);
        inner.add(Names.key(((SqlWithItem) item).name.getSimple()));
      }
      search(with.body, inner);
    }
  }

  private void item(@Nullable SqlNode item, Set<String> commonTables) {
    if (item instanceof SqlIdentifier table) {
      int last = table.names.size() - 1;
      if (last > 0) {
        found.add(QualifiedName.of(table.names.get(0), table.names.get(last)));
      } else if (!commonTables.contains(Names.key(table.getSimple()))) {
        found.add(new QualifiedName(Optional.empty(), new Name(table.getSimple(), 0, 0)));
      }
    } else if (item instanceof SqlJoin join) {
      item(join.getLeft(), commonTables);
      item(join.getRight(), commonTables);
    } else if (item instanceof SqlCall call) {
      if (call.getKind() == SqlKind.COLLECTION_TABLE) {
        function(call.operand(0));
      } else if (call.getKind() == SqlKind.AS || Syntax.name(call).equals(Syntax.HINTED)) {
        item(call.operand(0), commonTables);
      }
    }
  }

  private void function(SqlCall call) {
    if (call.operandCount() > 0 && call.operand(0) instanceof SqlCharStringLiteral first) {
      String name = first.getValueAs(String.class);
      if (Syntax.name(call).equals("native")) {
        found.add(QualifiedName.of(name, ""));
      } else if (Syntax.name(call).startsWith("olap")) {
        found.add(QualifiedName.parse(name));
      }
    }
  }
}
