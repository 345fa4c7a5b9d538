package io.cuboid.database.execution;

import io.cuboid.columnar.Store;
import io.cuboid.database.catalog.SourcePool;
import io.cuboid.database.planning.PlanCache;
import io.cuboid.database.planning.PlanningCounters;
import io.cuboid.database.planning.RollupUsage;
import io.cuboid.database.security.AuditLog;
import io.cuboid.wide.WideTables;
import java.util.function.Supplier;

/**
 * What all statements on one database share.
 *
 * @param wideTables starts them at the first call
 */
public record DatabaseServices(
    Store store,
    SourcePool sources,
    PlanCache plans,
    PlanningCounters counters,
    RollupUsage usage,
    QueryRegistry queries,
    AuditLog audit,
    Supplier<WideTables> wideTables) {}
