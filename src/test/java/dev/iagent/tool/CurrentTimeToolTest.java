package dev.iagent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Unwatched;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CurrentTimeToolTest {
  @ParameterizedTest
  @CsvSource({
    "'',Wednesday 2025-01-01 21:00:00 Europe/Paris (UTC+01:00)",
    "asia/shanghai,Thursday 2025-01-02 04:00:00 Asia/Shanghai (UTC+08:00)",
    "New York,Wednesday 2025-01-01 15:00:00 America/New_York (UTC-05:00)",
    "gmt+8,Thursday 2025-01-02 04:00:00 GMT+08:00 (UTC+08:00)",
    "UTC,Wednesday 2025-01-01 20:00:00 UTC (UTC+00:00)"
  })
  void tellsTheTimeInAZoneAsPeopleNameIt(String zone, String time) {
    assertThat(timeIn(zone)).isEqualTo(time);
  }

  @Test
  void suggestsTheNearestZone() {
    assertThatThrownBy(() -> timeIn("Asia/Shanghi")).hasMessageContaining("mean Asia/Shanghai?");
  }

  private static String timeIn(String zone) {
    var clock = Clock.fixed(Instant.parse("2025-01-01T20:00:00Z"), ZoneId.of("Europe/Paris"));
    var context = Unwatched.context(text -> {}, new Cancellation());
    return new CurrentTimeTool(() -> clock)
        .call(Json.object().put("timezone", zone), context)
        .text();
  }
}
