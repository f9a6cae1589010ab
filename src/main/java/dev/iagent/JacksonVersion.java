package dev.iagent;

import com.fasterxml.jackson.databind.cfg.PackageVersion;

/** A project's own choice of Jackson, or Spring Boot's, overrules iagent's. */
final class JacksonVersion {
  private static final int OLDEST_MINOR = 19;

  private JacksonVersion() {}

  /** Fails early, since an older Jackson would later throw a puzzling NoSuchMethodError. */
  static void require() {
    if (PackageVersion.VERSION.getMinorVersion() < OLDEST_MINOR) {
      throw new AgentException(
          "iagent needs com.fasterxml.jackson.core:jackson-databind 2.%d or later, and this program has %s. Raise it; under Spring Boot, that is the property jackson-bom.version."
              .formatted(OLDEST_MINOR, PackageVersion.VERSION));
    }
  }
}
