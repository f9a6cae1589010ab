package dev.iagent.approval;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a call should be asked about.
 *
 * @param reason completes "It …"
 * @param ruinous whether even the user's own command should be asked about
 */
record Risk(String reason, boolean ruinous) {
  static Optional<Risk> risky(String reason) {
    return Optional.of(new Risk(reason, false));
  }

  static Optional<Risk> ruinous(String reason) {
    return Optional.of(new Risk(reason, true));
  }

  /** All of several risks as one, so that allowing one for good lets no other through. */
  static Optional<Risk> all(Stream<Optional<Risk>> risks) {
    return risks
        .flatMap(Optional::stream)
        .distinct()
        .reduce((a, b) -> new Risk(a.reason + " and " + b.reason, a.ruinous || b.ruinous));
  }
}
