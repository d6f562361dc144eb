package io.batchgate.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Holds the structure that docs/architecture.md describes. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.batchgate");

    @Test
    void aModuleUsesOnlyThoseBeforeIt() {
        lowestFirst("io.batchgate.", "message", "naming", "validator", "transfer", "loader", "gateway", "admin", "cli");
    }

    @Test
    void theGatewaysPackagesAreLayeredWithoutCycles() {
        lowestFirst(
                "io.batchgate.gateway.",
                "config",
                "store",
                "ledger",
                "intake",
                "pipeline monitoring",
                "ports",
                "service");
        slices().matching("io.batchgate.gateway.(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void theLibrariesAndSettingsNeedNoSpring() {
        forbid(packages("io.batchgate.", "naming validator transfer loader gateway.config"), "org.springframework..");
    }

    @Test
    void onlyTheLedgerReachesItsDatabase() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.batchgate.gateway.ledger", "io.batchgate.loader..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql", "javax.sql", "org.springframework.jdbc..", "com.github.kagkarlsson..")
                .check(PRODUCT);
    }

    @Test
    void commandsAndConsoleGoThroughOperations() {
        forbid(
                packages("io.batchgate.", "cli admin"),
                packages(
                        "io.batchgate.gateway.",
                        "store ledger activity intake tree checking steps loading triggers delivery jobs deadlines alerts retention collect extract backup"));
    }

    @Test
    void timeComesFromAnInjectedClock() {
        noClasses()
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(LocalDate.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(PRODUCT);
    }

    private static void lowestFirst(String prefix, String... layers) {
        for (int lower = 0; lower < layers.length - 1; lower++) {
            String higher = String.join(" ", Arrays.copyOfRange(layers, lower + 1, layers.length));
            forbid(packages(prefix, layers[lower]), packages(prefix, higher));
        }
    }

    private static void forbid(String[] users, String... used) {
        noClasses()
                .that()
                .resideInAnyPackage(users)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(used)
                .check(PRODUCT);
    }

    private static String[] packages(String prefix, String names) {
        return Arrays.stream(names.split(" ")).map(name -> prefix + name + "..").toArray(String[]::new);
    }
}
