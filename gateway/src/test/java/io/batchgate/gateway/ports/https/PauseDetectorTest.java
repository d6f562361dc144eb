package io.batchgate.gateway.ports.https;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import io.batchgate.gateway.intake.LivenessCheck;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class DelaysTest {
    private static final Instant NOW = Instant.parse("2019-06-21T02:00:00Z");

    private Duration uptime = Duration.ZERO;
    private final PauseDetector pauses = new PauseDetector(
            new Ticker() {
                @Override
                public long read() {
                    return uptime.toNanos();
                }
            },
            Clock.fixed(NOW, ZoneOffset.UTC));

    @Test
    void aPromptRequestDisplacesEvenWhatCameJustNow() {
        assertThatNoException().isThrownBy(() -> pauses.ofNewRequest().confirm(NOW));
    }

    @Test
    void aRequestThatLayInTheSocketOfAFrozenGatewayDisplacesOnlyWhatIsOlder() {
        uptime = uptime.plusSeconds(30);
        LivenessCheck request = pauses.ofNewRequest();
        assertThatThrownBy(() -> request.confirm(NOW.minusSeconds(25))).hasMessageContaining("try again");
        assertThatNoException().isThrownBy(() -> request.confirm(NOW.minusSeconds(60)));
    }

    @Test
    void theNextTryGetsThrough() {
        uptime = uptime.plusSeconds(30);
        for (int tick = 0; tick < 6; tick++) {
            pauses.tick();
            uptime = uptime.plus(PauseDetector.INTERVAL);
        }
        assertThatNoException().isThrownBy(() -> pauses.ofNewRequest().confirm(NOW));
    }
}
