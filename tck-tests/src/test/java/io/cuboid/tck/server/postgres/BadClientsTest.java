package io.cuboid.tck.server.postgres;

import static io.cuboid.tck.server.postgres.PostgresServer.ENDLESS;
import static io.cuboid.tck.server.postgres.Wire.CLOSED;
import static io.cuboid.tck.server.postgres.Wire.NONE;
import static io.cuboid.tck.server.postgres.Wire.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.server.postgres.wire.PostgresLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A client that misbehaves loses its own connection, and nobody else notices. */
@Timeout(120)
class BadClientsTest {
  private static final Duration SHORT = Duration.ofMillis(200);
  private static final Duration LONG = Duration.ofHours(1);
  private static final int CANCEL = 80_877_102;

  @TempDir Path folder;
  private PostgresServer server;
  private Wire bystander;

  private void start(PostgresLimits limits) throws IOException {
    server = new PostgresServer(folder, Optional.empty(), limits);
    bystander = Wire.loggedIn(server);
  }

  @AfterEach
  void stop() throws IOException {
    try (Wire other = bystander) {
      assertThat(other.query("SELECT 1")).contains("D 1");
    } finally {
      server.close();
    }
  }

  private static void assertEnded(Wire client, String reason) throws IOException {
    try (client) {
      List<String> answer = client.answer();
      assertThat(answer).endsWith(CLOSED);
      assertThat(answer.get(answer.size() - 2)).startsWith("E " + reason);
    }
  }

  @Test
  void malformedAndOversizedMessagesEndTheConnection() throws IOException {
    start(PostgresLimits.DEFAULT);
    assertEnded(new Wire(server).raw('G', 'E', 'T', ' '), "08P01");
    assertEnded(new Wire(server).raw(PostgresLimits.LOGIN_BYTES + 1), "08P01");
    assertEnded(new Wire(server).first(2 << 16), "0A000");
    assertEnded(new Wire(server).first(Wire.VERSION, "user"), "08P01");
    assertEnded(new Wire(server).first(Wire.VERSION, ""), "28000");
    assertEnded(new Wire(server).first(Wire.VERSION, "user", "u", "colour", "red", ""), "42704");

    assertEnded(Wire.loggedIn(server).raw('Q', PostgresLimits.MESSAGE_BYTES + 1), "08P01");
    assertEnded(Wire.loggedIn(server).raw('Q', -1), "08P01");
    assertEnded(Wire.loggedIn(server).send('?'), "08P01");
    assertEnded(Wire.loggedIn(server).send('Q', 'a'), "08P01");
    assertEnded(Wire.loggedIn(server).send('Q', "SELECT 1", "more"), "08P01");
    assertEnded(Wire.loggedIn(server).send('D', 'X', ""), "08P01");
    assertEnded(
        Wire.loggedIn(server)
            .parse("", "SELECT $1")
            .send('B', "", "", NONE, ONE, Integer.MAX_VALUE),
        "08P01");
  }

  @Test
  void garbledMessagesNeverCauseAnInternalError() throws IOException {
    start(PostgresLimits.DEFAULT);
    Random random = new Random(1);
    int[] types = {16, 17, 20, 21, 23, 700, 701, 1007, 1043, 1082, 1083, 1114, 1184, 1700, 2950};
    for (int trial = 0; trial < 300; trial++) {
      byte[] value = new byte[new int[] {1, 4, 8, 10, 16, 20}[random.nextInt(6)]];
      random.nextBytes(value);
      byte[] bind =
          Wire.fields("", "", ONE, (short) (trial % 2), ONE, value.length, value, ONE, ONE);
      if (trial % 3 == 0) {
        bind[random.nextInt(bind.length)] = (byte) random.nextInt();
      }
      try (Wire client = Wire.loggedIn(server)) {
        byte[] parse = Wire.fields("", "SELECT $1", ONE, types[random.nextInt(types.length)]);
        client.raw('P', parse.length + 4, parse, 'B', bind.length + 4, bind, 'E', 9, "", 0, 'S', 4);
        assertThat(client.answer()).as("trial " + trial).noneMatch(each -> each.startsWith("E XX"));
      }
    }
  }

  @Test
  void aStalledLoginEnds() throws IOException {
    server = new PostgresServer(folder, Optional.empty(), PostgresLimits.DEFAULT);
    bystander = Wire.loggedIn(server);
    try (PostgresServer impatient =
            new PostgresServer(folder, Optional.empty(), new PostgresLimits(9, SHORT, LONG, LONG));
        Wire silent = new Wire(impatient);
        Wire slow = new Wire(impatient).raw(100, Wire.VERSION)) {
      assertThat(silent.answer()).containsExactly(CLOSED);
      assertThat(slow.answer()).containsExactly(CLOSED);
    }
  }

  @Test
  void aStalledMessageEndsButAnIdleConnectionStays() throws IOException {
    start(new PostgresLimits(9, LONG, SHORT, LONG));
    assertEnded(Wire.loggedIn(server).raw('Q', 100, "SELECT"), "54000 A message took over");
  }

  @Test
  void aResultThatNobodyReadsIsFreed() throws Exception {
    start(new PostgresLimits(9, LONG, LONG, SHORT));
    String rows = "SELECT repeat('x', 1000) FROM generate_series(1, 1000000000000)";
    Wire pausing = Wire.loggedIn(server);
    pausing.query("BEGIN");
    assertThat(pausing.parse("", rows).bind("p", "").send('E', "p", 1).sync()).contains("s");
    assertEnded(pausing, "54000 A result was left unread");

    try (Wire deaf = Wire.loggedIn(server).send('Q', rows)) {
      assertThat(deaf.next()).startsWith("T");
      server.awaitQueries(0);
    }
  }

  @Test
  void aClientThatVanishesFreesItsQuery() throws Exception {
    start(PostgresLimits.DEFAULT);
    try (Wire client = Wire.loggedIn(server)) {
      client.parse("", ENDLESS).bind("", "").send('E', "", 0).send('S');
      server.awaitQueries(1);
    }
    server.awaitQueries(0);
  }

  @Test
  void aCancelRequestNeedsTheSecretAndWorksOnAFullServer() throws Exception {
    start(new PostgresLimits(3, LONG, LONG, LONG));
    try (Wire third = Wire.loggedIn(server)) {
      third.send('Q', ENDLESS);
      while (!bystander.query("SELECT count(*) FROM system.queries").contains("D 2")) {
        Thread.sleep(10);
      }
      try (Wire fourth = Wire.loggedIn(server)) {
        assertEnded(new Wire(server).first(Wire.VERSION, "user", "u", ""), "53300");
        byte[] guess = third.key();
        guess[7]++;
        try (Wire request = new Wire(server).first(CANCEL, guess)) {
          assertThat(request.answer()).containsExactly(CLOSED);
        }
        assertThat(fourth.query("SELECT count(*) FROM system.queries")).contains("D 2");

        new Wire(server).first(CANCEL, third.key()).close();
        assertThat(third.answer()).contains("E 57014 The statement was cancelled", "Z I");
        assertThat(third.query("SELECT 2")).contains("D 2");
      }
    }
  }

  @Test
  void aConnectionHasItsOwnStatementsAndOnlySoMany() throws IOException {
    start(PostgresLimits.DEFAULT);
    try (Wire client = Wire.loggedIn(server)) {
      for (int name = 0; name <= PostgresLimits.NAMES; name++) {
        client.parse("s" + name, "BEGIN");
      }
      assertThat(client.sync().get(PostgresLimits.NAMES)).startsWith("E 54000");
      assertThat(bystander.bind("", "s0").sync().get(0)).startsWith("E 26000");
    }
  }
}
