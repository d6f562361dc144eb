package io.batchgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.admin.requests.WireFormat;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** An operator's night in Chromium. The journeys follow one another, as the night does. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class JourneysTest extends ConsoleTest {
    private Browser browser;

    @BeforeAll
    void signIn() {
        browser = new Browser(fixture.origin());
        browser.signIn("admin");
    }

    @AfterEach
    void nothingWasBlockedAndNoScriptFailed() {
        assertThat(browser.errors()).isEmpty();
    }

    @AfterAll
    void quit() {
        if (browser != null) {
            browser.close();
        }
    }

    private String row(String feed) {
        return "tr[id='/files/" + fixture.path(feed) + "']";
    }

    @Test
    @Order(1)
    void everyPageShowsInBothLanguages() {
        List<String> pages = List.of(
                "/",
                "/board",
                "/files/" + fixture.path("fee"),
                "/feeds",
                "/feeds/account",
                "/jobs",
                "/jobs/totals",
                "/transfers",
                "/systems",
                "/alerts",
                "/audit",
                "/admin",
                "/account");
        for (String signOut : List.of("退出", "Sign out")) {
            browser.find("#top a[lang]").click();
            browser.expectText("#top", signOut);
            for (String page : pages) {
                browser.open(page);
                browser.expectText("#top", signOut);
            }
        }
    }

    @Test
    @Order(2)
    void aRejectedFileLeadsToItsOffendingLine() {
        browser.open("/");
        browser.expectText("#verdict h1", "06:00 at risk");
        browser.find(row("loan") + " a").click();
        browser.expectText("#problems pre", "2|" + ConsoleFixture.SECRET);
        browser.expectText("#problems a[href$=rejects]", "Download");

        browser.find("#top a[lang]").click();
        browser.expectText("#problems code", "字段值错误（bad-value）");
        Message problem =
                fixture.home.receipt(fixture.path("loan")).problems().get(0).message();
        assertThat(problem.render(Language.CHINESE))
                .containsPattern("\\p{IsHan}")
                .contains(ConsoleFixture.SECRET);
        browser.expectText("#problems td.wide", problem.render(Language.CHINESE));
        browser.find("#top a[lang]").click();
        browser.expectText("#top", "Sign out");
    }

    @Test
    @Order(3)
    void theBoardIsFilteredAndWalkedByKeyboard() {
        browser.open("/");
        browser.press("2");
        browser.expectCount("#board [data-row]", 5);
        browser.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_DOWN);
        assertThat(browser.focused().getAccessibleName()).endsWith("Failed");
        browser.press(Keys.ENTER);
        browser.expectText("#peek #steps", "exit code 3");
        browser.press(Keys.ARROW_DOWN);
        browser.expectText("#peek #problems", "bad-value");
        browser.press(Keys.ESCAPE, "/", "car");
        browser.expectCount("#peek[hidden]", 1);
        browser.expectCount("#board [data-row]", 1);
        assertThat(browser.focused().getDomProperty("value")).isEqualTo("car");
        assertThat(browser.driver().getCurrentUrl()).contains("text=car");
    }

    @Test
    @Order(4)
    void anActionThatDoesNotFitSaysWhyAndKeepsWhatWasTyped() {
        browser.open("/files/" + fixture.path("account"));
        browser.find("[data-ask*=withdraw]").click();
        browser.find("#dialog [name=reason]");
        fixture.home.operator().withdraw(WireFormat.path(fixture.path("account")));
        browser.press("sent twice", Keys.ENTER);
        browser.expectText("#dialog [role=alert]", "has no accepted version");
        assertThat(browser.focused().getDomProperty("value")).isEqualTo("sent twice");
    }

    @Test
    @Order(5)
    void thePageUpdatesBehindAnOpenDialogAndTheActionGoesThrough() throws IOException {
        browser.open("/");
        WebElement skip = browser.find(row("loan") + " [data-ask*=skip]");
        skip.click();
        browser.find("#dialog [name=reason]");
        browser.press("no loans ");
        fixture.gateway.login("CBS").drop(fixture.path("card"), "1|wrong\n");
        browser.expectText(row("card"), "Rejected");
        browser.press("today", Keys.ENTER);
        browser.expectText("#toast", "loan is skipped for " + fixture.date());
        browser.expectCount(row("loan") + ", #dialog[open]", 0);
        assertThat(fixture.audited(AuditEntry.Kind.ACTION, "no loans today")).hasSize(1);
    }

    @Test
    @Order(6)
    void theFocusStaysOnItsRowWhenOthersGo() throws IOException {
        browser.open("/");
        browser.press("j", "j");
        WebElement card = browser.focused();
        assertThat(card.getText()).isEqualTo("card");
        fixture.home.operator().withdraw(WireFormat.path(fixture.path("fee")));
        browser.expectCount(row("fee") + " .failed", 0);
        assertThat(browser.focused()).isEqualTo(card);
    }

    @Test
    @Order(7)
    void anAdminAddsAUserAndSeesItsTokenOnce() {
        browser.open("/admin");
        browser.find("[data-ask='/admin/users']").click();
        browser.find("#dialog [name=name]");
        browser.press(
                "robot", Keys.TAB, Keys.TAB, ConsoleFixture.PASSWORD, Keys.TAB, ConsoleFixture.PASSWORD, Keys.ENTER);
        browser.find("#user-robot [data-ask$=token]").click();
        browser.find("#dialog .primary").click();
        String token = browser.find("#token").getDomProperty("value");
        assertThat(fixture.anonymous()
                        .with("Authorization", "Bearer " + token)
                        .get("/api/me")
                        .body())
                .contains("robot", "viewer");
        browser.press(Keys.ESCAPE);
        browser.expectText("#user-robot", "has one");
        assertThat(browser.driver().getPageSource()).doesNotContain(token);
    }

    @Test
    @Order(8)
    void aPageSaysWhenItsSessionHasEnded() {
        browser.open("/board");
        fixture.consoleService().users().setPassword("admin", ConsoleFixture.PASSWORD, TestHome.TESTER);
        browser.expectText("#stale", "Your session has ended");
        browser.find("#stale a").click();
        browser.expectText(".door", "Sign in");
    }

    @Test
    @Order(9)
    void aPageSaysWhenTheGatewayIsGone() {
        browser.signIn("operator");
        fixture.console.close();
        browser.expectText("#stale", "The gateway is not answering");
        assertThat(browser.find("#page").getCssValue("filter")).isEqualTo("grayscale(1)");
        assertThat(browser.driver().getTitle()).startsWith("✕");
    }
}
