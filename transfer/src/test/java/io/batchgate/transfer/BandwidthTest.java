package io.batchgate.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalTime;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BandwidthTest {
    @ParameterizedTest
    @CsvSource({"07:59,50", "08:00,10", "19:59,10", "20:00,50", "00:00,50"})
    void theLastRateOfTheDayRunsOnPastMidnight(LocalTime time, long rate) {
        Bandwidth timetable = new Bandwidth(new TreeMap<>(Map.of(LocalTime.of(8, 0), 10L, LocalTime.of(20, 0), 50L)));
        assertThat(timetable.at(time)).isEqualTo(rate);
    }
}
