package io.cuboid.adapter.jdbc;

import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Column;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A column and the SQL that gives it Cuboid's meaning. Scans, filters and aggregates agree because
 * all are built from the same forms: templates of SQL in which {@code @} stands for the reference.
 *
 * @param reference its name, or the expression that computes it
 * @param valueForm its value; text is still in the server's collation
 * @param comparableForm its value such that it compares and groups as in Cuboid, if there is a way
 * @param indexable whether comparing the bare reference finds at least the rows that the comparable
 *     form finds (for text, under equality only), and so lets an index help
 * @param leadsIndex whether the server has an index that starts with it
 * @param maxBytes the longest text or bytes that it can hold
 * @param collation of its text, as the server names it
 * @param zone for instants, whose value is in UTC, the zone that they read in
 * @param unorderedType the server's type, if it is read as text and the text has another order
 */
record RemoteColumn(
    Column column,
    String reference,
    String valueForm,
    @Nullable String comparableForm,
    boolean indexable,
    boolean leadsIndex,
    long maxBytes,
    String collation,
    @Nullable ZoneId zone,
    @Nullable String unorderedType) {

  /** A column whose value compares as in Cuboid. */
  static RemoteColumn plain(Column column, String reference, String form) {
    return new RemoteColumn(column, reference, form, form, false, false, 0, "", null, null);
  }

  /** A column that can only be read. */
  static RemoteColumn opaque(Column column, String reference, String form) {
    return new RemoteColumn(column, reference, form, null, false, false, 0, "", null, null);
  }

  /** A column that compares in another form. If it is read bare, an index can serve it. */
  static RemoteColumn compared(
      Column column, String reference, String form, String comparableForm) {
    return new RemoteColumn(
        column, reference, form, comparableForm, form.equals("@"), false, 0, "", null, null);
  }

  static RemoteColumn computed(Column column, String sql, long maxBytes) {
    return new RemoteColumn(column, sql, "@", "@", false, false, maxBytes, "", null, null);
  }

  String value() {
    return valueForm.replace("@", reference);
  }

  String comparable() {
    if (comparableForm == null) {
      throw new UnsupportedPushdown(
          "the server may compare '" + column.name() + "' by its own rules");
    }
    return comparableForm.replace("@", reference);
  }

  /** Whether the bare reference already compares as in Cuboid. */
  boolean isBare() {
    return "@".equals(comparableForm);
  }

  /** The same column, read from a derived table under another name. */
  RemoteColumn at(String name) {
    return new RemoteColumn(
        column,
        name,
        valueForm,
        comparableForm,
        indexable,
        leadsIndex,
        maxBytes,
        collation,
        zone,
        unorderedType);
  }

  RemoteColumn as(Column other) {
    return new RemoteColumn(
        other,
        reference,
        valueForm,
        comparableForm,
        indexable,
        leadsIndex,
        maxBytes,
        collation,
        zone,
        unorderedType);
  }

  RemoteColumn servedByIndex() {
    return new RemoteColumn(
        column,
        reference,
        valueForm,
        comparableForm,
        true,
        leadsIndex,
        maxBytes,
        collation,
        zone,
        unorderedType);
  }

  RemoteColumn leadingIndex(boolean leads) {
    return new RemoteColumn(
        column,
        reference,
        valueForm,
        comparableForm,
        indexable,
        leads,
        maxBytes,
        collation,
        zone,
        unorderedType);
  }

  RemoteColumn textOf(@Nullable String type) {
    return new RemoteColumn(
        column,
        reference,
        valueForm,
        comparableForm,
        indexable,
        leadsIndex,
        maxBytes,
        collation,
        zone,
        type);
  }

  RemoteColumn inZone(ZoneId shown) {
    ZoneId shift = shown.normalized().equals(ZoneOffset.UTC) ? null : shown;
    return new RemoteColumn(
        column,
        reference,
        valueForm,
        comparableForm,
        indexable,
        leadsIndex,
        maxBytes,
        collation,
        shift,
        unorderedType);
  }
}
