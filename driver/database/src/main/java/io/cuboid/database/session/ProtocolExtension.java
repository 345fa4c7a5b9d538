package io.cuboid.database.session;

import io.cuboid.spi.function.SessionFunction;
import io.cuboid.spi.source.Source;
import java.util.List;

/**
 * What a protocol adds for one query: a schema, and functions. A view or any other definition sees
 * neither, so it means the same on every protocol.
 *
 * @param source is read without a check of rights, so it must show only what the user may see
 */
public record ProtocolExtension(String schema, Source source, List<SessionFunction> functions) {}
