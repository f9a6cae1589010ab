package dev.iagent.cell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.grammar.PlainCells;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** %maven against a repository that is a folder, and %classpath. Few of these start Java. */
class JavaLibrariesTest extends NotebookFixture {
  private static final String OLD =
      "package x; public class Deep { public static int n() { return 1; } }";
  private static final String NEW =
      "package x; public class Deep { public static int n() { return 2; } public static void more() {} }";

  @TempDir Path elsewhere;
  private Path repository;

  @BeforeEach
  void publish() throws IOException {
    repository = home.resolve("mirror");
    Files.createDirectories(home.resolve(".m2"));
    Files.writeString(
        home.resolve(".m2/settings.xml"),
        "<settings><mirrors><mirror><id>own</id><mirrorOf>central</mirrorOf><url>%s</url></mirror></mirrors></settings>"
            .formatted(repository.toUri()));
    library("deep:1", "");
    library("deep:2", needs("extra:1"));
    library("extra:1", "");
    library("near:1", needs("deep:1"));
    library("middle:1", needs("deep:2"));
    library("far:1", needs("middle:1"));
    Files.writeString(
        repository.resolve("x/deep/maven-metadata.xml"),
        "<metadata><versioning><release>2</release><versions><version>1</version><version>2</version></versions></versioning></metadata>");
  }

  @Test
  void separateLinesShareTheNewestVersionUnlessTheUserNamesOne() {
    Notebook notebook = start("a");
    assertThat(notebook.ok("%maven x:near:1").text()).contains("near-1.jar, deep-1.jar");
    assertThat(notebook.ok("%maven x:far:1").text())
        .contains("deep-2.jar", "1 other")
        .doesNotContain("!");
    assertThat(notebook.ok("%maven x:far:1").text()).contains("no new jar");
    assertThat(notebook.ok("%maven x:deep:1").text())
        .contains("deep-1.jar", "Version 1 of x:deep is chosen, though another library needs 2");
    assertThat(notebook.ok("%maven x:deep:2").text())
        .contains("deep-2.jar", "for 2, replaces that for 1");
  }

  @Test
  void aVersionComesFromABomOrElseIsTheNewest() throws IOException {
    library(
        "bom:1",
        "<packaging>pom</packaging><dependencyManagement>"
            + needs("deep:1")
            + "</dependencyManagement>");
    library("all:1", "<packaging>pom</packaging>" + needs("extra:1"));
    library(
        "moved:1",
        "<packaging>pom</packaging><distributionManagement><relocation><artifactId>near</artifactId></relocation></distributionManagement>");
    assertThat(start("a").ok("%maven x:deep").text()).contains("deep-2.jar");
    assertThat(start("b").ok("%maven x:bom:1\n%maven x:deep x:all:1").text())
        .contains("deep-1.jar, extra-1.jar");
    assertThat(start("c").ok("%maven x:deep:[1,2)\n%maven x:moved:1").text())
        .contains("deep-1.jar", "near-1.jar");
  }

  @Test
  void aLineThatFailsAddsNothingAndSpoilsNoLaterOne() throws IOException {
    library("broken:1", needs("none:1"));
    Notebook notebook = start("a");
    assertThat(notebook.error("%maven x:near:1 x:broken:1"))
        .contains("x:none:jar:1", "Nothing was added");
    assertThat(notebook.error("%maven x:none")).contains("Could not fetch x:none", "in own");
    assertThat(notebook.error("%maven x:deep:3.+")).contains("No version matches");
    assertThat(notebook.error("%maven commons-text")).contains("group:artifact:version");
    assertThat(notebook.ok("%maven x:near:1").text()).contains("near-1.jar");
    library("none:1", "");
    assertThat(notebook.ok("%maven x:broken:1").text()).contains("none-1.jar");
  }

  @Test
  void withNoNetworkOnlyWhatIsMissingIsFetched() throws IOException {
    try (var server = new MockWebServer()) {
      server.enqueue(new MockResponse.Builder().code(404).build());
      server.start();
      Notebook notebook = start("a");
      assertThat(notebook.ok("%config network=off\n%maven x:deep").text()).contains("deep-2.jar");
      // A repository would be asked whether it has a newer one.
      start("b").ok("%config network=off\n%mavenRepo far " + server.url("/") + "\n%maven x:deep");
      assertThat(server.getRequestCount()).isZero();
    }
  }

  @Test
  void aPomsRepositoriesCountOnlyIfTheyAreTypedInTheCell() throws IOException {
    repository = elsewhere;
    library("rare:1", "");
    String pieces =
        "<properties><v>1</v></properties><repository><id>r</id><url>%s</url></repository>%s"
            .formatted(elsewhere.toUri(), needs("rare:${v}").replaceAll("</?dependencies>", ""));
    Files.writeString(
        folder.resolve("pom.xml"), "<?xml version='1.0'?>\n<project>" + pieces + "</project>");
    Notebook notebook = start("a");
    Ran fromFile = notebook.attempt("%loadFromPOM pom.xml", null, null);
    assertThat(fromFile.error()).contains("x:rare");
    assertThat(fromFile.text()).contains("left out");
    assertThat(notebook.ok("%mavenRepo r " + elsewhere.toUri() + "\n%loadFromPOM pom.xml").text())
        .contains("rare-1.jar");
    FileTree.delete(home.resolve(".m2/repository"));
    assertThat(start("b").ok("%%loadFromPOM\n" + pieces).text()).contains("rare-1.jar");
    assertThat(notebook.error("%%loadFromPOM\n<dependency>")).contains("not well-formed");
    assertThat(
            notebook.error("%%loadFromPOM\n" + needs("deep:1").replace("<version>1</version>", "")))
        .contains("version", "missing");
  }

  @Test
  void pathsAreJarsFoldersOrGlobs() throws IOException {
    Path classes = compile(folder.resolve("classes"), OLD);
    jar(folder.resolve("lib/a.jar"), classes);
    jar(folder.resolve("lib/more/b.jar"), null);
    Files.writeString(folder.resolve("lib/notes.txt"), "");
    Notebook notebook = start("a");
    assertThat(notebook.error("%classpath lib/a.jar missing"))
        .contains("no jar or folder", "missing");
    assertThat(notebook.error("%classpath lib/notes.txt")).contains("not a jar");
    assertThat(notebook.ok("%jars lib").text()).contains("have a.jar.");
    assertThat(notebook.ok("%classpath lib/*.jar").text()).contains("no new jar");
    assertThat(notebook.ok("%classpath **/*.jar").text()).contains("have b.jar.");
    assertThat(notebook.ok("%classpath classes").text()).contains("both hold", "x.Deep");
  }

  @Test
  void whatJavaHasLoadedStaysUntilItStartsAgainAndTheUserIsTold() throws IOException {
    jar(repository.resolve("x/deep/1/deep-1.jar"), compile(elsewhere.resolve("1"), OLD));
    jar(repository.resolve("x/deep/2/deep-2.jar"), compile(elsewhere.resolve("2"), NEW));
    String caller =
        "package y; public class Own { public static int n() { x.Deep.more(); return %d; } }";
    // In /tmp, the sandbox sees these only as copies.
    Path own = compile(elsewhere.resolve("my classes"), caller.formatted(10));
    Path rebuilt = own.resolve("y/Own.class");
    Files.setLastModifiedTime(rebuilt, FileTime.fromMillis(1_000));
    Notebook notebook = start(PlainCells.JAVA);
    notebook.ok(
        "%workspace --temp\n%maven x:near:1\nint kept = x.Deep.n();\n%classpath '" + own + "'");

    assertThat(notebook.ok("%maven x:far:1").text())
        .contains("loaded deep-1.jar, and goes on with that in place of deep-2.jar");
    Ran failed = notebook.attempt("y.Own.n()", null, null);
    assertThat(failed.error()).contains("NoSuchMethodError");
    assertThat(failed.text()).contains("Java is using deep-1.jar");

    compile(own, caller.formatted(20));
    assertThat(notebook.ok("kept").text()).contains("changed after Java had loaded it");
    assertThat(notebook.ok("kept").text().strip()).isEqualTo("1");
    assertThat(notebook.ok("%classpath '" + own + "'").text()).contains("changed after");

    notebook.attempt("System.exit(0);", null, null);
    assertThat(notebook.ok("y.Own.n() + x.Deep.n()").text())
        .contains("22")
        .doesNotContain("changed");
  }

  private static String needs(String library) {
    return "<dependencies><dependency>" + coordinates(library) + "</dependency></dependencies>";
  }

  private static String coordinates(String library) {
    return library.replaceFirst(
        "(.*):(.*)", "<groupId>x</groupId><artifactId>$1</artifactId><version>$2</version>");
  }

  private void library(String name, String more) throws IOException {
    Path base = repository.resolve("x/" + name.replace(':', '/') + "/" + name.replace(':', '-'));
    Files.createDirectories(base.getParent());
    if (!more.contains("packaging")) {
      jar(Path.of(base + ".jar"), null);
    }
    Files.writeString(
        Path.of(base + ".pom"),
        "<project><modelVersion>4.0.0</modelVersion>" + coordinates(name) + more + "</project>");
  }

  private Path compile(Path classes, String source) throws IOException {
    Path file = home.resolve(source.replaceFirst(".* class (\\w+).*", "$1.java"));
    Files.writeString(file, source);
    String[] words = {
      "-proc:none",
      "-cp",
      elsewhere.resolve("2").toString(),
      "-d",
      classes.toString(),
      file.toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, words)).isZero();
    return classes;
  }

  private static void jar(Path jar, Path classes) throws IOException {
    Files.createDirectories(jar.getParent());
    try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry(classes == null ? "empty" : "x/Deep.class"));
      out.write(
          classes == null ? new byte[0] : Files.readAllBytes(classes.resolve("x/Deep.class")));
    }
  }
}
