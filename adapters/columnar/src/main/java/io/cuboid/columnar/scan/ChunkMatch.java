package io.cuboid.columnar.scan;

/** How many rows of a chunk can pass a condition, as far as is known without reading them. */
enum ChunkMatch {
  NONE,
  SOME,
  ALL
}
