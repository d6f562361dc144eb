package io.batchgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.testing.TestHome;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signing in, and all the ways in which a session ends. */
class SessionTest extends SceneTest {
    @Test
    void theCookieIsHiddenFromScriptsAndOtherSites() {
        assertThat(scene.stranger()
                        .signIn("viewer", Scene.PASSWORD, "/")
                        .headers()
                        .allValues("Set-Cookie"))
                .filteredOn(cookie -> cookie.startsWith("batchgate-session="))
                .singleElement()
                .asString()
                .contains("HttpOnly", "SameSite=Lax");
    }

    @Test
    void aLoginLeadsBackToThePageThatWasAskedFor() {
        Visit visit = scene.stranger();
        String login = visit.get("/board?system=CBS").location();
        assertThat(visit.get(login).body()).contains("name=\"next\" value=\"/board?system=CBS\"");
        assertThat(visit.signIn("viewer", Scene.PASSWORD, "/board?system=CBS").location())
                .isEqualTo("/board?system=CBS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"//x.invalid", "https://x.invalid", "/\\x.invalid", "/\t/x.invalid", "javascript:1", ""})
    void aLoginLeadsToNoOtherSite(String next) {
        assertThat(scene.stranger().signIn("viewer", Scene.PASSWORD, next).location())
                .isEqualTo("/");
    }

    @Test
    void aLoginNeedsItsFormsToken() {
        Visit visit = scene.stranger();
        assertThat(visit.post("/login", "username", "admin", "password", Scene.PASSWORD)
                        .location())
                .isEqualTo("/login?notice=expired");
        assertThat(visit.get("/api/me").status()).isEqualTo(401);
    }

    @Test
    void wrongPasswordsLeadToAWaitThatTheRightOneDoesNotShorten() {
        scene.addUser("guessed", Role.VIEWER);
        Visit visit = scene.stranger();
        for (int tries = 0; tries < 5; tries++) {
            assertThat(visit.signIn("guessed", "wrong", "/").location()).startsWith("/login?notice=refused");
        }
        assertThat(visit.get(visit.signIn("guessed", Scene.PASSWORD, "/").location())
                        .body())
                .contains("Too many failed logins");
        scene.gateway.clock().advance(Duration.ofMinutes(1));
        assertThat(visit.signIn("guessed", Scene.PASSWORD, "/").location()).isEqualTo("/");
    }

    @Test
    void signingOutEndsIt() {
        Visit visit = scene.signedIn("viewer").withCsrf();
        assertThat(visit.post("/logout").location()).isEqualTo("/login?notice=out");
        assertThat(visit.get("/api/me").status()).isEqualTo(401);
    }

    @Test
    void aLaterUserOfTheSameNameDoesNotKeepItAlive() {
        scene.addUser("leaver", Role.VIEWER);
        Visit visit = scene.signedIn("leaver");
        scene.consoleService().users().remove("leaver", TestHome.TESTER);
        scene.addUser("leaver", Role.ADMIN);
        assertThat(visit.get("/api/me").status()).isEqualTo(401);
    }

    @Test
    void aNewPasswordNeedsTheOldOneAndEndsEverySession() {
        scene.addUser("careful", Role.VIEWER);
        Visit here = scene.signedIn("careful").withCsrf();
        Visit there = scene.signedIn("careful");
        String fresh = "新的密码 is long";
        assertThat(here.post("/account/password", "current", "wrong", "password", fresh, "again", fresh)
                        .status())
                .isEqualTo(403);
        assertThat(here.post("/account/password", "current", Scene.PASSWORD, "password", fresh, "again", "slip")
                        .status())
                .isEqualTo(400);
        assertThat(there.get("/api/me").status()).isEqualTo(200);
        here.post("/account/password", "current", Scene.PASSWORD, "password", fresh, "again", fresh);
        assertThat(there.get("/api/me").status()).isEqualTo(401);
        assertThat(there.signIn("careful", fresh, "/").location()).isEqualTo("/");
    }

    @Test
    void aPageThatOnlyUpdatesItselfDoesNotKeepItForever() {
        Visit unattended = scene.signedIn("viewer").with("HX-Request", "true").with("HX-Trigger", "poll");
        Visit attended = scene.signedIn("viewer");
        scene.gateway.clock().advance(Duration.ofHours(11));
        assertThat(unattended.get("/").status()).isEqualTo(200);
        assertThat(attended.get("/").status()).isEqualTo(200);
        scene.gateway.clock().advance(Duration.ofHours(2));
        assertThat(unattended.get("/").status()).isEqualTo(401);
        assertThat(attended.get("/").status()).isEqualTo(200);
    }

    @Test
    void anOversizedFormIsRefusedWithNoStackTrace() {
        Visit.Answer answer = scene.stranger().post("/login", "username", "x".repeat(20_000));
        assertThat(answer.status()).isEqualTo(413);
        assertThat(answer.body()).contains("too large").doesNotContain("Exception");
    }

    @Test
    void aParameterThatIsNoUtf8IsTheCallersMistake() {
        assertThat(scene.signedIn("viewer").get("/board?text=%ff").status()).isEqualTo(400);
    }

    @Test
    void theLanguageFollowsTheBrowserUntilOneIsChosen() {
        Visit visit = scene.stranger().with("Accept-Language", "fr, zh-CN;q=0.8, en;q=0.5");
        assertThat(visit.get("/login").body()).contains("lang=\"zh-Hans\">\n<head>", "用户名");
        visit.get("/login?lang=en");
        assertThat(visit.get("/login").body()).contains("User name");
    }
}
