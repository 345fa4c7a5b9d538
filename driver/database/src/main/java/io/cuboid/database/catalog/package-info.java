/** What a database holds at one commit, as an immutable and indexed value, whoever asks. */
@NullMarked
package io.cuboid.database.catalog;

import org.jspecify.annotations.NullMarked;
