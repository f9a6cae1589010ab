package dev.iagent.front.cli;

import dev.iagent.session.Session;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Version;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The lessons that the jar carries, with their recordings and other files. */
final class Lessons {
  private static final String IN_JAR = "lessons/";
  private static final List<String> COURSES = List.of("", "zh");
  private static final String SERVERS = "materials/servers/mcp.json";

  /** How many files were written, and how many were there already. */
  record Copy(int written, int kept) {}

  private Lessons() {}

  /** Writes the files that the folder lacks, and trusts them. One that it has may be anybody's. */
  static Copy copyTo(Path folder) {
    int written = 0;
    int kept = 0;
    Set<Path> ours = new HashSet<>();
    try (var jar = new ZipFile(Version.jar().toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.isDirectory() || !entry.getName().startsWith(IN_JAR)) {
          continue;
        }
        Path file = folder.resolve(entry.getName().substring(IN_JAR.length()));
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
          kept++;
        } else {
          Files.createDirectories(file.resolveSibling(""));
          Files.copy(jar.getInputStream(entry), file);
          written++;
        }
        if (Files.isRegularFile(file)
            && Files.size(file) == entry.getSize()
            && Arrays.equals(Files.readAllBytes(file), jar.getInputStream(entry).readAllBytes())) {
          ours.add(Workspace.real(file));
        }
      }
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("copy the lessons to {0}", folder), e);
    }
    for (String course : COURSES) {
      try (var session = new Session(folder.resolve(course), System.getenv())) {
        session
            .trust()
            .allowServers(folder.resolve(SERVERS), file -> ours.contains(Workspace.real(file)));
      }
    }
    return new Copy(written, kept);
  }
}
