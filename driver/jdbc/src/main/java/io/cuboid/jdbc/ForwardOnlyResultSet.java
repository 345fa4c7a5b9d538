package io.cuboid.jdbc;

import java.io.InputStream;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;

/** Refuses scrolling and the types that Cuboid lacks, each with the SQLState that Avatica omits. */
abstract class ForwardOnlyResultSet extends ReadOnlyResultSet {
  ForwardOnlyResultSet(AvaticaStatement statement, Meta.Signature signature) throws SQLException {
    super(statement, signature);
  }

  private static SQLException forwardOnly() {
    return SqlExceptions.unsupported("Scrolling a forward-only result set");
  }

  @Override
  public boolean isLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void afterLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean first() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean last() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean previous() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (direction != FETCH_FORWARD) {
      throw forwardOnly();
    }
  }

  @Override
  public String getCursorName() throws SQLException {
    throw SqlExceptions.unsupported("A named cursor");
  }

  @Override
  public Array getArray(int index) throws SQLException {
    throw SqlExceptions.unsupported("ARRAY");
  }

  @Override
  public Array getArray(String label) throws SQLException {
    throw SqlExceptions.unsupported("ARRAY");
  }

  @Override
  public Blob getBlob(int index) throws SQLException {
    throw SqlExceptions.unsupported("BLOB");
  }

  @Override
  public Blob getBlob(String label) throws SQLException {
    throw SqlExceptions.unsupported("BLOB");
  }

  @Override
  public Clob getClob(int index) throws SQLException {
    throw SqlExceptions.unsupported("CLOB");
  }

  @Override
  public Clob getClob(String label) throws SQLException {
    throw SqlExceptions.unsupported("CLOB");
  }

  @Override
  public NClob getNClob(int index) throws SQLException {
    throw SqlExceptions.unsupported("NCLOB");
  }

  @Override
  public NClob getNClob(String label) throws SQLException {
    throw SqlExceptions.unsupported("NCLOB");
  }

  @Override
  public Ref getRef(int index) throws SQLException {
    throw SqlExceptions.unsupported("REF");
  }

  @Override
  public Ref getRef(String label) throws SQLException {
    throw SqlExceptions.unsupported("REF");
  }

  @Override
  public RowId getRowId(int index) throws SQLException {
    throw SqlExceptions.unsupported("ROWID");
  }

  @Override
  public RowId getRowId(String label) throws SQLException {
    throw SqlExceptions.unsupported("ROWID");
  }

  @Override
  public SQLXML getSQLXML(int index) throws SQLException {
    throw SqlExceptions.unsupported("XML");
  }

  @Override
  public SQLXML getSQLXML(String label) throws SQLException {
    throw SqlExceptions.unsupported("XML");
  }

  @Override
  public URL getURL(int index) throws SQLException {
    throw SqlExceptions.unsupported("DATALINK");
  }

  @Override
  public URL getURL(String label) throws SQLException {
    throw SqlExceptions.unsupported("DATALINK");
  }

  @Override
  @SuppressWarnings("deprecation")
  public InputStream getUnicodeStream(int index) throws SQLException {
    throw SqlExceptions.unsupported("getUnicodeStream");
  }

  @Override
  @SuppressWarnings("deprecation")
  public InputStream getUnicodeStream(String label) throws SQLException {
    throw SqlExceptions.unsupported("getUnicodeStream");
  }
}
