package io.cuboid.adapter.csv.value;

/**
 * Why a column that is text should not be taken at its word.
 *
 * @param unreadable whether no query may read it; otherwise none may order it
 */
public record Mistyping(String message, boolean unreadable) {}
