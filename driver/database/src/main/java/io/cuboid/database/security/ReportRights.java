package io.cuboid.database.security;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.SqlState;
import java.util.Optional;

/** Who may do what with a report. It holds no data, so whoever made it may also share it. */
public record ReportRights(Rights rights, CatalogSnapshot definitions) {
  /** Each includes those before it. */
  public enum Access {
    NONE,
    VIEW,
    EDIT,
    OWN
  }

  /** Whether a statement is about a report. If it is, and the user may not run it, this fails. */
  boolean admit(Command command) {
    if (command instanceof Command.Create create
        && create.definition().kind() == ObjectKind.REPORT) {
      if (create.ifPresent() == Command.IfPresent.REPLACE && exists(create.name())) {
        require(Access.EDIT, create.name(), "change");
      }
    } else if (command instanceof Command.Drop drop && drop.kind() == ObjectKind.REPORT) {
      if (!drop.ifExists() || exists(drop.name())) {
        require(Access.OWN, drop.name(), "drop");
      }
    } else if (command instanceof Command.ShowCreate show && show.kind() == ObjectKind.REPORT) {
      require(Access.VIEW, show.name(), "see");
    } else if (command instanceof AccessChange.Grant granting
        && granting
            .on()
            .schema()
            .filter(schema -> schema.is(ObjectDefinition.Report.SCHEMA))
            .isPresent()) {
      require(Access.OWN, granting.on(), "share");
    } else {
      return false;
    }
    return true;
  }

  public Optional<String> owner(String report) {
    return rights.rules().on(Securable.report(report)).owner();
  }

  public Access access(String name) {
    Securable report = Securable.report(name);
    if (rights.controls(report)) {
      return Access.OWN;
    }
    if (rights.may(Privilege.UPDATE, report)) {
      return Access.EDIT;
    }
    return rights.sees(report) ? Access.VIEW : Access.NONE;
  }

  private void require(Access needed, QualifiedName report, String action) {
    if (access(report.name().text()).compareTo(needed) < 0) {
      throw SqlState.DENIED.error(
          "There is no report '%s' that the user '%s' may %s"
              .formatted(report.name().text(), rights.user(), action));
    }
  }

  private boolean exists(QualifiedName report) {
    return definitions.spelling(ObjectKind.REPORT, report.name().text()).isPresent();
  }
}
