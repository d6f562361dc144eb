package io.batchgate.cli.demo;

import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.runtime.Gateway;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Some nights of the bank, of which the last is under way: it is just after 03:00 there, whatever the time here. */
public final class Month {
    private static final LocalTime OPENING = LocalTime.of(3, 0);
    private static final LocalTime DEADLINE = LocalTime.of(6, 0);
    private static final int ZONE_STEP_SECONDS = 15 * 60;
    private static final int DAY_SECONDS = 24 * 3600;

    private final Instant opening;
    private final ZoneId zone;
    private final LocalDate first;
    private final LocalDate tonight;
    private final DemoClock clock;
    private final Curtain curtain = new Curtain();

    public Month(Clock real, int nights) {
        this.opening = real.instant();
        this.zone = zoneAtOpening(opening);
        this.tonight = LocalDate.ofInstant(opening, zone).minusDays(1);
        this.first = tonight.minusDays(nights - 1L);
        this.clock = new DemoClock(real, first.plusDays(1).atStartOfDay(zone).toInstant());
    }

    /** For the gateway. It begins in the first night. */
    public Clock clock() {
        return clock;
    }

    public SettingsReader writeHome(Home home) throws IOException {
        new BankHome(home, zone, first).write();
        return new SettingsReader(home, Map.of());
    }

    /** Takes a gateway that runs on this month's home and clock. Close the result before the gateway. */
    public Playing on(Gateway gateway, SettingsReader settings) throws IOException {
        return new Playing(gateway, new Sender(settings, gateway.sftpPort()));
    }

    /** Has the playing end soon, with a {@link CancellationException}. Any thread may call it. */
    public void stop() {
        curtain.drop();
    }

    static ZoneId zoneAtOpening(Instant now) {
        long quarter = now.getEpochSecond() / ZONE_STEP_SECONDS * ZONE_STEP_SECONDS;
        int offset = Math.floorMod(OPENING.toSecondOfDay() - quarter + DAY_SECONDS / 2, DAY_SECONDS) - DAY_SECONDS / 2;
        return ZoneId.ofOffset("UTC", ZoneOffset.ofTotalSeconds(offset));
    }

    /** The month on its way through one gateway. */
    public final class Playing implements Closeable {
        private final Sender sender;
        private final Script script;
        private final Stage stage;
        private final Deque<Cue> cues;

        private Playing(Gateway gateway, Sender sender) {
            this.sender = sender;
            this.stage = new Stage(gateway.consoleService(), sender, curtain);
            this.script = new Script(gateway.settings().feeds(), zone, first, tonight);
            new Story(script, first, tonight, opening).tell();
            this.cues = new ArrayDeque<>(script.cues());
        }

        /** Jumps from cue to cue, and leaves the clock at the real time. It tells each night's number, from 1. */
        public void playUntilNow(IntConsumer progress) throws IOException, InterruptedException {
            Instant reached = Instant.MIN;
            int told = 0;
            while (cues.getFirst().at().isBefore(opening)) {
                Cue cue = cues.removeFirst();
                curtain.pause(Duration.ZERO);
                if (cue.at().isAfter(reached)) {
                    stage.awaitRest();
                    reached = cue.at();
                    clock.jumpTo(reached);
                }
                if (ChronoUnit.DAYS.between(first, LocalDate.ofInstant(reached, zone)) > told) {
                    progress.accept(++told);
                }
                cue.action().perform(stage);
            }
            stage.awaitRest();
            clock.catchUp();
            while (cues.getFirst().at().equals(opening)) {
                cues.removeFirst().action().perform(stage);
            }
        }

        /** Plays the rest of the night in real time, and goes on until it is stopped. */
        public void playOn(Consumer<IOException> faults) throws InterruptedException {
            for (Cue cue : cues) {
                sender.logOut();
                curtain.pause(Duration.between(clock.instant(), cue.at()));
                try {
                    cue.action().perform(stage);
                } catch (IOException e) {
                    // The visitor may have changed the settings.
                    faults.accept(e);
                }
            }
            sender.logOut();
            while (true) {
                curtain.pause(Duration.ofDays(1));
            }
        }

        @Override
        public void close() throws IOException {
            // The line to head office is free from then on, so the gateway's stop need not wait for a slow delivery.
            clock.jumpTo(script.night(LocalDate.ofInstant(clock.instant(), zone).minusDays(1), DEADLINE));
            sender.close();
        }
    }
}
