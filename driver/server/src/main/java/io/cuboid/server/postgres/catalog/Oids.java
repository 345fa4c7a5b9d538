package io.cuboid.server.postgres.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The OIDs of schemas and tables. Each name keeps its OID while the server runs. */
public final class Oids {
  static final long CATALOG = 11;
  private static final long FIRST_OF_USERS = 16_384;

  private final Map<Name, Long> numbers = new HashMap<>();
  private final Map<Long, Name> names = new HashMap<>();

  /** A schema's own name has no table. */
  record Name(String schema, String table) {}

  public Oids() {
    note(new Name(PgCatalog.NAME, ""), CATALOG);
    // Some clients hard-code this OID.
    note(new Name(PgCatalog.NAME, "pg_class"), 1259);
  }

  long of(String schema) {
    return of(schema, "");
  }

  synchronized long of(String schema, String table) {
    Name name = new Name(schema, table);
    Long known = numbers.get(name);
    return known != null ? known : note(name, FIRST_OF_USERS + numbers.size());
  }

  /** The name that has this OID, whichever user it was shown to. */
  synchronized Optional<Name> name(long oid) {
    return Optional.ofNullable(names.get(oid));
  }

  private long note(Name name, long oid) {
    numbers.put(name, oid);
    names.put(oid, name);
    return oid;
  }
}
