package dev.iagent.session.settings;

import dev.iagent.util.Spelling;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings that protect the user, each with its values from the loosest to the strictest. */
enum Guard {
  SANDBOX(Setting.SANDBOX, "off auto on"),
  NETWORK(Setting.NETWORK, "on off"),
  APPROVAL(Setting.APPROVAL, "never risky always"),
  PRIVATE_URLS(Setting.ALLOW_PRIVATE_URLS, "on off"),
  COST(Setting.MAX_COST, "0");

  private static final Map<Setting, Guard> BY_SETTING =
      Stream.of(values()).collect(Collectors.toMap(guard -> guard.setting, guard -> guard));

  final Setting setting;
  private final String order;

  Guard(Setting setting, String order) {
    this.setting = setting;
    this.order = order;
  }

  static Optional<Guard> of(Setting setting) {
    return Optional.ofNullable(BY_SETTING.get(setting));
  }

  boolean isLooser(String value, String than) {
    return this == COST
        ? Double.parseDouble(value) > Double.parseDouble(than)
        : order.indexOf(value) < order.indexOf(than);
  }

  String strictest() {
    return order.substring(order.lastIndexOf(' ') + 1);
  }

  /** Whether a line of a file that does not parse was probably meant to set this. */
  boolean isMeantIn(String text) {
    return Pattern.compile("(?im)^[^#\\w\\n]*+(?:export\\h++)?+(?:iagent_)?+([\\w-]++)")
        .matcher(text)
        .results()
        .map(line -> line.group(1).replace('-', '_'))
        .anyMatch(
            name -> Spelling.nearest(name, Setting.keys()).equals(Optional.of(setting.key())));
  }
}
