package io.cuboid.planner.statement;

import org.apache.calcite.sql.SqlNode;

/** A dimension, measure or metric as it was written. Its comment may be empty. */
public record CubeMember(Name name, SqlNode value, String comment) {}
