package io.cuboid.adapter.csv.value;

/** Appends cells to one vector. */
public interface CellConverter {
  /** False if the cell is no value of the vector's type, which leaves the vector useless. */
  boolean append(char[] text, int from, int to);
}
