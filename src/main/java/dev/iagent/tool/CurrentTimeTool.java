package dev.iagent.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Tells the date and time, which no model knows. */
final class CurrentTimeTool extends DeclaredTool {

  private final Supplier<Clock> clock;

  /** The clock is made when it is needed, since time zones are slow to load. */
  CurrentTimeTool(Supplier<Clock> clock) {
    super(
        ToolSpec.named("get_current_time", "Get the current date and time.")
            .optional("timezone", "Such as Asia/Shanghai; default local")
            .readOnly());
    this.clock = clock;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    ZonedDateTime now =
        clock.get().instant().atZone(zone(arguments.path("timezone").asText().strip()));
    return ToolResult.ok(
        Text.verbatim(format(now, "HH:mm")), format(now, "EEEE uuuu-MM-dd HH:mm:ss VV ('UTC'xxx)"));
  }

  private ZoneId zone(String typed) {
    if (typed.isEmpty() || typed.equalsIgnoreCase("local")) {
      return clock.get().getZone();
    }
    Map<String, String> zones = zonesByLooseName();
    String loose = typed.toLowerCase(Locale.ROOT).replace(' ', '_');
    try {
      return ZoneId.of(zones.getOrDefault(loose, typed.toUpperCase(Locale.ROOT)));
    } catch (DateTimeException e) {
      throw new IagentException(
          Text.of("There is no time zone called {0}.", Texts.cutEnd(typed, 60)),
          Spelling.nearest(loose, zones.keySet())
              .map(name -> Text.of("Did you mean {0}?", zones.get(name)))
              .orElse(Text.of("Use a name such as Asia/Shanghai, or an offset such as UTC+8.")));
    }
  }

  /** Each zone under its name and under its city alone, in lower case. */
  private static Map<String, String> zonesByLooseName() {
    Map<String, String> zones = new LinkedHashMap<>();
    for (String zone : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      String name = zone.toLowerCase(Locale.ROOT);
      zones.put(name, zone);
      // Etc/GMT+8 is eight hours behind Greenwich, the opposite of what GMT+8 means.
      if (!name.startsWith("etc/")) {
        zones.putIfAbsent(name.substring(name.lastIndexOf('/') + 1), zone);
      }
    }
    return zones;
  }

  private static String format(ZonedDateTime time, String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time);
  }
}
