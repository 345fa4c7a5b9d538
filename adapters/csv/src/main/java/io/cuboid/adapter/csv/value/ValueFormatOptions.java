package io.cuboid.adapter.csv.value;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about how values are written.
 *
 * @param zone the zone in which a timestamp that carries an offset is shown
 */
public record ValueFormatOptions(
    @Nullable DecimalMark decimal, @Nullable DateFormatOption dates, ZoneId zone) {}
