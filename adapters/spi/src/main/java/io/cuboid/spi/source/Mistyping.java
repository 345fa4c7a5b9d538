package io.cuboid.spi.source;

import java.util.function.Predicate;

/**
 * Why a text column, which is mostly dates or amounts, must not be ordered or stored as text.
 *
 * @param dates whether it holds dates or times, which another column may spell differently
 * @param spellsOtherwise whether the column may hold a given text's value under another spelling
 */
public record Mistyping(String message, boolean dates, Predicate<String> spellsOtherwise) {}
