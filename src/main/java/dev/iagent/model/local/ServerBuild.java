package dev.iagent.model.local;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.util.List;

/**
 * A published build of a server, as servers.json pins it.
 *
 * @param folder the name of the folder that it is unpacked into
 * @param program its path in that folder
 */
record ServerBuild(String name, String folder, String program, Site site, List<Archive> archives) {
  /** {@code path} follows the site's address. */
  record Archive(String path, String sha256, long bytes) {
    String fileName() {
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }

  /** The builds for a computer, the best first. The arguments are os.name and os.arch. */
  static List<ServerBuild> forComputer(String system, String processor) {
    return Json.resource(ServerBuild.class, "servers.json")
        .path(computer(system, processor))
        .valueStream()
        .map(ServerBuild::read)
        .toList();
  }

  /** Such as "Mac amd64", from os.name and os.arch. */
  static String computer(String system, String processor) {
    return system.split(" ", -1)[0] + " " + processor.replace("x86_64", "amd64");
  }

  long bytes() {
    return archives.stream().mapToLong(Archive::bytes).sum();
  }

  private static ServerBuild read(JsonNode build) {
    return new ServerBuild(
        build.path("name").asText(),
        build.path("folder").asText(),
        build.path("program").asText(),
        Site.valueOf(build.path("site").asText()),
        build
            .path("archives")
            .valueStream()
            .map(
                each ->
                    new Archive(
                        each.path("path").asText(),
                        each.path("sha256").asText(),
                        each.path("bytes").asLong()))
            .toList());
  }
}
