package dev.iagent.workspace.process;

import dev.iagent.workspace.process.SearchPath.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Starts programs that the user has set up, such as MCP servers, outside the sandbox. */
public final class Unconfined {
  private Unconfined() {}

  /**
   * Starts a program to talk to. It lasts until it exits or is ended, or until the kernel is gone.
   *
   * @param inherited those of the kernel's variables that it gets
   * @param own its further variables
   */
  public static Child launch(
      List<String> argv, Path folder, Map<String, String> inherited, Map<String, String> own) {
    var plan =
        new ProcessTree.Plan(argv, folder, own, /* connected= */ true, UUID.randomUUID() + "/");
    return new Child(new ProcessTree(new Programs(inherited, folder), inherited, plan), () -> true);
  }
}
