package io.cuboid.database.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Store;
import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.Transaction;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogSnapshotTest {
  @TempDir Path folder;

  @Test
  void aDefinitionIsParsedOnceUntilItChanges() {
    try (Store store = new Store(folder)) {
      CatalogSnapshot first =
          new CatalogSnapshot(define(store, view("v", "SELECT 1"), view("w", "SELECT 2")));
      ObjectDefinition.View v = first.view("V").orElseThrow();
      ObjectDefinition.View w = first.view("w").orElseThrow();

      CatalogSnapshot second = first.advance(define(store, view("w", "SELECT 3")));

      assertThat(second.view("v")).containsSame(v);
      assertThat(second.view("w").orElseThrow().text()).isEqualTo("SELECT 3");
      assertThat(first.view("w")).containsSame(w);
      assertThat(second.advance(store.snapshot())).isSameAs(second);
      assertThat(first.hasSameRelation(second, "v")).isTrue();
      assertThat(first.hasSameRelation(second, "w")).isFalse();
    }
  }

  @Test
  void whatNoStatementNeedsIsNotParsed() {
    try (Store store = new Store(folder)) {
      CatalogSnapshot catalog =
          new CatalogSnapshot(define(store, view("good", "SELECT 1"), view("Bad", "not SQL")));

      assertThat(catalog.names(ObjectKind.VIEW)).containsExactly("good", "Bad");
      assertThat(catalog.relation("bad")).contains(new ObjectId(ObjectKind.VIEW, "Bad"));
      assertThat(catalog.view("good")).isPresent();
      assertThatThrownBy(() -> catalog.view("bad")).isInstanceOf(CuboidException.class);
    }
  }

  @Test
  void dependentsComeNearestFirstAndOnce() {
    try (Store store = new Store(folder)) {
      DependencyGraph graph =
          new CatalogSnapshot(
                  define(
                      store,
                      view("far", "SELECT * FROM near, main.NEAR"),
                      view("near", "SELECT * FROM base JOIN shop.orders USING (id)"),
                      view("base", "SELECT 1 AS id"),
                      view("apart", "WITH base AS (SELECT 1) SELECT * FROM base, files.near")))
              .dependencies();

      assertThat(graph.dependentsOf(new ObjectId(ObjectKind.VIEW, "base")))
          .extracting(ObjectId::name)
          .containsExactly("near", "far");
      assertThat(graph.dependentsOf(new ObjectId(ObjectKind.SOURCE, "Shop")))
          .extracting(ObjectId::name)
          .containsExactly("near", "far");
      assertThat(graph.dependentsOf(new ObjectId(ObjectKind.REPORT, "base"))).isEmpty();
    }
  }

  private static StoredDefinition view(String name, String query) {
    return new StoredDefinition("view", name, "CREATE VIEW " + name + " AS " + query);
  }

  private static Snapshot define(Store store, StoredDefinition... definitions) {
    try (Transaction transaction = store.begin(new Cancellation())) {
      List.of(definitions).forEach(transaction::define);
      transaction.commit();
    }
    return store.snapshot();
  }
}
