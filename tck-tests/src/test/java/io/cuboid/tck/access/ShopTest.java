package io.cuboid.tck.access;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link Shop} of its own. */
abstract class ShopTest {
  @TempDir static Path built;
  @TempDir Path folder;
  Shop shop;
  Connection boss;

  @BeforeAll
  static void build() throws IOException, SQLException {
    Shop.build(built);
  }

  @BeforeEach
  void open() throws IOException, SQLException {
    Shop.copy(built, folder);
    shop = new Shop(folder);
    boss = shop.boss;
  }

  @AfterEach
  void close() throws SQLException {
    shop.close();
  }
}
