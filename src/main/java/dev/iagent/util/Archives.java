package dev.iagent.util;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where the class archives are that let the kernel's JVM, and that of its cells, start quickly. */
public final class Archives {
  private Archives() {}

  /** The kernel's archive, as its kernelspec names it. */
  public static Optional<Path> ofKernel() {
    return Optional.ofNullable(System.getProperty("iagent.archive")).map(Path::of);
  }

  /** The archive for Java cells, if it has been made. */
  public static Optional<Path> ofCells() {
    return ofKernel().map(Archives::ofCellsBeside).filter(Files::exists);
  }

  public static Path ofCellsBeside(Path ofKernel) {
    return ofKernel.resolveSibling("jshell.jsa");
  }
}
