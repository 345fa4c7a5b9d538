package io.cuboid.database.security;

import io.cuboid.database.catalog.SourcePool;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.WideCommand;
import io.cuboid.spi.source.FileAccess;
import java.util.Map;
import java.util.Set;

/**
 * The statements that a server without users refuses, since any local account can be its client and
 * would act as the server's. Paths in queries are left to {@link FileAccess}.
 */
record GuestSandbox(Rights rights, SourcePool sources) {
  /** The options of a wide table that name no host or path. */
  private static final Set<String> LOCAL_OPTIONS = Set.of("poll_seconds", "max_lag_seconds");

  void require(Command command) {
    if (command instanceof AccessChange.CreateUser) {
      rights.requireUnconfined("create the first user");
    } else if (command instanceof AccessChange.CreatePolicy) {
      // Its subqueries would run with an admin's rights once there are users.
      rights.requireUnconfined("create a policy");
    } else if (command instanceof WideCommand.StartOnFlink) {
      rights.requireUnconfined("start a job on Flink");
    } else if (command instanceof Command.Copy copy) {
      sources.access(true).require(sources.resolve(copy.file()));
    } else if (command instanceof Command.Backup backup) {
      sources.access(true).require(sources.resolve(backup.folder()));
    } else if (command instanceof Command.Create create) {
      require(create.definition());
    }
  }

  private void require(ObjectDefinition definition) {
    if (definition instanceof ObjectDefinition.Source source) {
      if (sources.fileFormat(source.type().key()).isEmpty()) {
        rights.requireUnconfined("create a source that is not a folder of files");
      }
      refuseVariables(source.options());
    } else if (definition instanceof ObjectDefinition.WideTable wide) {
      wide.options().keySet().stream()
          .filter(option -> !LOCAL_OPTIONS.contains(option))
          .forEach(option -> rights.requireUnconfined("give a wide table the option " + option));
      refuseVariables(wide.options());
    }
  }

  private void refuseVariables(Map<String, String> options) {
    if (options.values().stream().anyMatch(value -> value.contains("${"))) {
      rights.requireUnconfined("read the environment");
    }
  }
}
