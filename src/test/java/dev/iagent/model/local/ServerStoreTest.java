package dev.iagent.model.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Event;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.net.Network;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okio.Buffer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerStoreTest {
  @TempDir Path folder;
  private final MockWebServer mirror = new MockWebServer();
  private final Map<String, byte[]> served = new HashMap<>();
  private final RunContext context = new RunContext(entry -> {}, Person.NOBODY, new Cancellation());

  @BeforeEach
  void startMirror() throws IOException {
    mirror.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            byte[] file = served.get(request.getTarget().substring(1));
            return file == null
                ? new MockResponse.Builder().code(404).build()
                : new MockResponse.Builder().body(new Buffer().write(file)).build();
          }
        });
    mirror.start(InetAddress.getLoopbackAddress(), 0);
  }

  @AfterEach
  void stopMirror() {
    mirror.close();
  }

  @Test
  void aTarKeepsItsModesAndLinks() throws IOException {
    ServerStore store = storeOf(publish("first", "a.tar.gz", tar("bin/server")));
    store.fetch(program -> assertThat(program).isExecutable(), context);
    assertThat(store.programs()).containsExactly(folder.resolve("first/bin/server"));
    assertThat(folder.resolve("first/bin/link")).isSymbolicLink().hasContent("program");
  }

  @Test
  void aZipIsUnpacked() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry("bin/server"));
      zip.write("program".getBytes(UTF_8));
    }
    storeOf(publish("first", "a.zip", bytes.toByteArray())).fetch(program -> {}, context);
    assertThat(folder.resolve("first/bin/server")).hasContent("program");
  }

  @Test
  void aFileOtherThanThePinnedOneIsNeverUnpacked() throws IOException {
    ServerStore store = storeOf(publish("first", "a.tar.gz", tar("bin/server")));
    served.put("a.tar.gz", tar("bin/other"));
    assertThatThrownBy(() -> store.fetch(program -> {}, context))
        .hasMessageContaining("is another file")
        .hasMessageContaining("GITHUB_SERVER_URL");
    assertThat(folder.toFile().list()).containsExactly("downloads");
  }

  @Test
  void aBuildThatDoesNotRunGivesWayToTheNext() throws IOException {
    ServerStore store =
        storeOf(
            publish("first", "a.tar.gz", tar("bin/wrong")),
            publish("second", "b.tar.gz", tar("bin/server")));
    store.fetch(
        program -> {
          if (!program.toFile().exists()) {
            throw new IagentException("It does not run.", "");
          }
        },
        context);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("downloads", "second");
  }

  @Test
  void aDamagedProgramAndArchiveAreFetchedAgain() throws IOException {
    ServerStore store = storeOf(publish("first", "a.tar.gz", tar("bin/server")));
    Path program = store.fetch(each -> {}, context);
    Files.writeString(program, "");
    Files.writeString(folder.resolve("downloads/a.tar.gz"), "");
    store.fetch(
        each -> {
          if (each.toFile().length() == 0) {
            throw new IagentException("It does not run.", "");
          }
        },
        context);
    assertThat(program).hasContent("program");
  }

  @Test
  void theBetterBuildIsTriedAgainAfterAFallback() throws IOException {
    ServerStore store =
        storeOf(
            publish("first", "a.tar.gz", tar("bin/server")),
            publish("second", "b.tar.gz", tar("bin/server")));
    byte[] blocked = served.remove("a.tar.gz");
    assertThat(store.fetch(each -> {}, context)).startsWith(folder.resolve("second"));
    served.put("a.tar.gz", blocked);
    assertThat(store.fetch(each -> {}, context)).startsWith(folder.resolve("first"));
  }

  @Test
  void anInterruptedFallbackClaimsNoServer() throws IOException {
    ServerStore store =
        storeOf(
            publish("first", "a.tar.gz", tar("bin/server")),
            publish("second", "b.tar.gz", tar("bin/server")));
    served.remove("a.tar.gz");
    assertThatThrownBy(
            () ->
                store.fetch(
                    program -> {
                      throw new CancelledException();
                    },
                    context))
        .isInstanceOf(CancelledException.class);
    assertThat(context.span().notes(Event.Notice.class)).isEmpty();
  }

  @Test
  void anInterruptedInstallCanBeRunAgain() throws IOException {
    ServerStore store = storeOf(publish("first", "a.tar.gz", tar("bin/server")));
    assertThatThrownBy(
            () ->
                store.fetch(
                    program -> {
                      throw new CancelledException();
                    },
                    context))
        .isInstanceOf(CancelledException.class);
    assertThat(store.programs()).isEmpty();
    store.fetch(program -> {}, context);
    assertThat(store.programs()).hasSize(1);
  }

  @Test
  void eachUsualComputerHasABuild() {
    for (String system : List.of("Linux", "Mac OS X", "Windows 11")) {
      for (String processor : List.of("amd64", "x86_64", "aarch64")) {
        assertThat(ServerBuild.forComputer(system, processor))
            .flatMap(ServerBuild::archives)
            .isNotEmpty()
            .allMatch(archive -> archive.sha256().matches("[0-9a-f]{64}"));
      }
    }
    assertThat(ServerBuild.forComputer("FreeBSD", "amd64")).isEmpty();
    assertThatThrownBy(() -> storeOf().describe()).hasMessageContaining("llama-server");
  }

  private ServerStore storeOf(ServerBuild... builds) {
    Optional<String> address = Optional.of("http://127.0.0.1:" + mirror.getPort());
    var files =
        new ModelFiles(
            name -> address, folder::resolve, new Network(name -> Optional.empty(), Path::of));
    return new ServerStore(folder, List.of(builds), files);
  }

  private ServerBuild publish(String name, String path, byte[] bytes) {
    served.put(path, bytes);
    var archive = new ServerBuild.Archive(path, Hashes.sha256(bytes), bytes.length);
    return new ServerBuild(name, name, "bin/server", Site.GITHUB, List.of(archive));
  }

  private static byte[] tar(String program) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      var file = new TarArchiveEntry(program);
      file.setMode(0755);
      file.setSize("program".length());
      tar.putArchiveEntry(file);
      tar.write("program".getBytes(UTF_8));
      tar.closeArchiveEntry();
      var link = new TarArchiveEntry("bin/link", TarArchiveEntry.LF_SYMLINK);
      link.setLinkName("server");
      tar.putArchiveEntry(link);
      tar.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }
}
