package io.cuboid.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.error.CuboidException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A definition as the root names it.
 *
 * @param sql with its secrets masked
 * @param secret the file that has the whole statement, if anything was masked. It carries its own
 *     checksum, since one in the root would confirm a guessed password
 */
record DefinitionEntry(String kind, String name, String sql, @Nullable String secret) {
  private static final ChecksummedFile SECRET = new ChecksummedFile("CUBOID-SECRET");

  /** Names a new file for a definition that has secrets, but does not write it. */
  static DefinitionEntry of(StoredDefinition definition, String masked) {
    String secret = masked.equals(definition.sql()) ? null : StoreFolder.newSecretName();
    return new DefinitionEntry(definition.kind(), definition.name(), masked, secret);
  }

  void writeSecret(StoredDefinition definition, StoreFolder folder) throws IOException {
    if (secret != null) {
      folder.writeSecret(secret, ByteBuffer.wrap(SECRET.encode(definition.sql().getBytes(UTF_8))));
    }
  }

  /** If the secrets cannot be read, only a statement that needs them fails. */
  StoredDefinition read(StoreFolder folder) {
    if (secret == null) {
      return new StoredDefinition(kind, name, sql);
    }
    Path file = folder.path().resolve(secret);
    String failure;
    try {
      return new StoredDefinition(
          kind, name, new String(SECRET.decode(file, Files.readAllBytes(file)), UTF_8));
    } catch (NoSuchFileException e) {
      failure = file + " is missing, as from a backup that was not made WITH SECRETS";
    } catch (IOException e) {
      failure = StoreFormat.failure("read", file, e).getMessage();
    } catch (CuboidException damaged) {
      failure = damaged.getMessage();
    }
    return new StoredDefinition(kind, name, sql, failure);
  }
}
