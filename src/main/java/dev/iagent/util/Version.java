package dev.iagent.util;

import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;

/** This build of iagent. */
public final class Version {
  public static final String NUMBER =
      Objects.requireNonNullElse(
          Version.class.getPackage().getImplementationVersion(), "unpackaged");

  private Version() {}

  /** The jar that is running, or the folder of classes. */
  public static Path jar() {
    var location = Version.class.getProtectionDomain().getCodeSource().getLocation();
    return Path.of(URI.create(location.toString()));
  }
}
