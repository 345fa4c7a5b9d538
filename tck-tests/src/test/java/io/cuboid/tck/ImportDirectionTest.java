package io.cuboid.tck;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the modules and their packages to the import direction of docs/architecture.md. */
class ImportDirectionTest {
  /** Each package under io.cuboid, and those it may import besides spi. */
  private static final Map<String, List<String>> MAY_IMPORT =
      Map.ofEntries(
          entry("cli", List.of("server", "jdbc", "database")),
          entry("server", List.of("jdbc", "database")),
          entry("jdbc", List.of("database", "http")),
          entry("database", List.of("planner", "wide", "engine", "columnar")),
          entry("wide", List.of("columnar", "http")),
          entry("planner", List.of()),
          entry("engine", List.of()),
          entry("columnar", List.of()),
          entry("adapter", List.of("http")),
          entry("http", List.of()),
          entry("spi", List.of()));

  /** The parser writes PostgreSQL's arrays and casts as calls, which the server implements. */
  private static final DescribedPredicate<JavaClass> SHARED_WITH_THE_SERVER =
      JavaClass.Predicates.simpleName("PostgresForm");

  /** Tests and samples, for a build that compiles them into the same folder as the product. */
  private static final Pattern NOT_PRODUCT =
      Pattern.compile(".*(/io/cuboid/(tck|examples)/.*|Test(\\$.*)?\\.class)");

  private static final JavaClasses PRODUCT =
      ArchConfiguration.withThreadLocalScope(
          configuration -> {
            // The rules need only the names of library classes, and reading them is slow.
            configuration.setResolveMissingDependenciesFromClassPath(false);
            return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(location -> !location.matches(NOT_PRODUCT))
                .importPackages("io.cuboid");
          });

  @Test
  void importsRunOneWay() {
    MAY_IMPORT.forEach(
        (module, imports) -> {
          List<String> allowed = Stream.concat(Stream.of(module, "spi"), imports.stream()).toList();
          noClasses()
              .that()
              .resideInAPackage("io.cuboid." + module + "..")
              .should()
              .dependOnClassesThat(
                  resideInAPackage("io.cuboid..")
                      .and(not(resideInAnyPackage(packages(allowed))))
                      .and(not(SHARED_WITH_THE_SERVER)))
              .check(PRODUCT);
        });
  }

  @Test
  void everyModuleHasItsPlaceInTheOrder() {
    classes().should().resideInAnyPackage(packages(MAY_IMPORT.keySet())).check(PRODUCT);
  }

  @Test
  void adaptersDoNotKnowEachOther() {
    slices().matching("io.cuboid.adapter.(*)..").should().notDependOnEachOther().check(PRODUCT);
  }

  @Test
  void onlyThePlannerImportsCalcite() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.cuboid.planner..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.apache.calcite..")
                .and(not(resideInAPackage("org.apache.calcite.avatica.."))))
        .check(PRODUCT);
  }

  /** The parser's one setting, its conformance, lies in the validator's package. */
  @Test
  void thePlannerUsesOnlyCalcitesGrammarAndSyntaxTree() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "org.apache.calcite.rel..",
                    "org.apache.calcite.rex..",
                    "org.apache.calcite.plan..",
                    "org.apache.calcite.sql2rel..",
                    "org.apache.calcite.sql.validate..")
                .and(not(JavaClass.Predicates.simpleNameStartingWith("SqlConformance"))))
        .check(PRODUCT);
  }

  @Test
  void onlyTheHttpModuleSendsRequests() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.cuboid.http")
        .should()
        .dependOnClassesThat(
            resideInAPackage("java.net.http..")
                .or(JavaClass.Predicates.simpleNameEndingWith("URLConnection"))
                .or(JavaClass.Predicates.simpleName("DefaultBHttpClientConnection")))
        .check(PRODUCT);
  }

  @Test
  void noPackageIsInACycle() {
    slices().assignedFrom(new Packages()).should().beFreeOfCycles().check(PRODUCT);
  }

  private static String[] packages(Collection<String> modules) {
    return modules.stream().map(module -> "io.cuboid." + module + "..").toArray(String[]::new);
  }

  /**
   * A package and its subpackages count as different ones, and so may not import each other. Only
   * the generated parser counts as part of its parent: it extends a class there, and lies apart so
   * that the nullness check can skip it.
   */
  private static final class Packages implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      return type.getPackageName().startsWith("io.cuboid.")
          ? SliceIdentifier.of(type.getPackageName().replaceFirst("\\.generated$", ""))
          : SliceIdentifier.ignore();
    }

    @Override
    public String getDescription() {
      return "packages";
    }
  }
}
