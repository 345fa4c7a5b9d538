/**
 * Finds the rows of a table that are totals of other rows.
 *
 * <p>Three signs count together: a row's arithmetic, its label and its place. Each is weighed as
 * the odds against an ordinary table showing it by chance. So {@code 1, 2, 3} is data unless the 3
 * is called a total, and {@code 412.07, 95.50, 507.57} ends in a total whatever it is called.
 */
@NullMarked
package io.cuboid.adapter.csv.total;

import org.jspecify.annotations.NullMarked;
