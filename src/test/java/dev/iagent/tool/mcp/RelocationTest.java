package dev.iagent.tool.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.tool.mcp.Target.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelocationTest {
  @TempDir Path top;
  private Path workspace;

  @BeforeEach
  void makeFolders() throws IOException {
    top = top.toRealPath();
    workspace = Files.createDirectory(top.resolve("proj"));
    Files.createSymbolicLink(top.resolve("link"), workspace);
  }

  @ParameterizedTest
  @CsvSource({
    "'', proj, /copy",
    "'', ./proj/, /copy",
    "'', proj/new file.db, /copy/new file.db",
    "'', --root=proj, --root=/copy",
    "'', link/a, /copy/a",
    "'', ~/proj, /copy",
    "'', TOP/proj/a, /copy/a",
    "'', serve ./proj --quiet, serve /copy --quiet",
    "'', ./proj:/data, /copy:/data",
    "'', sqlite:///proj/a.db, sqlite:////copy/a.db",
    "'', proj2, proj2",
    "'', server.py, server.py",
    "proj, ., .",
    "proj, --quiet, --quiet",
    "proj, ../proj/a, /copy/a",
    "proj, ../server.py, TOP/server.py"
  })
  void aPathIntoTheWorkspaceLeadsToTheCopy(String cwd, String given, String expected) {
    Program moved =
        new Relocation(workspace, Path.of("/copy")).move(program(cwd, given), top.toString());
    String path = expected.replace("TOP", top.toString());
    assertThat(moved.argv()).containsExactly("proj", path, "-m", "proj");
    assertThat(moved.env()).containsEntry("DATA", path);
    assertThat(moved.folder()).isEqualTo(cwd.isEmpty() ? top : Path.of("/copy"));
  }

  @ParameterizedTest
  @CsvSource({
    "'', ., true",
    "'', --root=TOP, true",
    "'', ~, true",
    "'', /, true",
    "proj, .., true",
    "proj, ., false",
    "'', proj, false",
    "'', https://example.org/, false"
  })
  void aFolderAboveTheWorkspaceIsFound(String cwd, String given, boolean above) {
    assertThat(Relocation.folderAbove(workspace, program(cwd, given), top.toString()).isPresent())
        .isEqualTo(above);
  }

  private Program program(String cwd, String given) {
    String path = given.replace("TOP", top.toString());
    return new Program(
        List.of("proj", path, "-m", "proj"),
        top.resolve(cwd),
        Map.of("DATA", path, "HOME", top.toString()));
  }
}
