package dev.iagent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.parser.Parser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What somebody gets who depends on the artifact. */
class LibraryTest {
  private static final List<String> REQUIRED =
      List.of(
          "jackson-databind",
          "jackson-dataformat-yaml",
          "jackson-dataformat-csv",
          "jackson-datatype-jdk8",
          "jackson-datatype-jsr310",
          "slf4j-api",
          "okhttp-jvm",
          "sqlite-jdbc",
          "re2j",
          "jsoup",
          "jspecify");
  private static final List<String> BROUGHT_BY_THOSE =
      List.of("jackson-core", "jackson-annotations", "snakeyaml", "okio-jvm", "kotlin-stdlib");
  private static final List<String> COPIED_INSIDE =
      List.of(
          "json-schema-validator",
          "itu",
          "jsonschema-generator",
          "jsonschema-module-jackson",
          "classmate");

  @Test
  void allOtherLibrariesAreOptional() throws IOException {
    assertThat(
            Jsoup.parse(Files.readString(Path.of("pom.xml")), Parser.xmlParser())
                .select(
                    "project > dependencies > dependency:not(:has(optional, scope)) > artifactId")
                .eachText())
        .containsExactlyInAnyOrderElementsOf(REQUIRED);
  }

  @Test
  @SuppressWarnings("unchecked")
  void anAgentWorksWithoutThemAndNamesThoseThatATaskNeeds(@TempDir Path folder) throws Exception {
    Path work = Files.createDirectory(folder.resolve("work"));
    Files.writeString(work.resolve("prices.csv"), "item,price\ntea,3\n");
    Files.writeString(work.resolve("iagent.yaml"), "max_steps: 5\n");
    Files.writeString(work.resolve("a.pdf"), "%PDF-1.4");
    Files.writeString(work.resolve("gbk.txt"), "你好，世界。", Charset.forName("GBK"));
    List<String> classPath =
        List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
    List<URL> kept = new ArrayList<>();
    for (String entry : classPath) {
      String library = Path.of(entry).getFileName().toString().replaceFirst("-\\d.*", "");
      if (!entry.endsWith(".jar")
          || Stream.of(REQUIRED, BROUGHT_BY_THOSE, COPIED_INSIDE)
              .anyMatch(some -> some.contains(library))) {
        kept.add(Path.of(entry).toUri().toURL());
      }
    }
    List<String> results;
    try (var bare =
        new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Object program =
          bare.loadClass(LibraryProgram.class.getName()).getConstructor().newInstance();
      results = ((Function<Path, List<String>>) program).apply(folder);
    }

    assertThat(work.resolve("a.md")).usingCharset(StandardCharsets.UTF_8).hasContent("# 茶");
    assertThat(results.get(2)).contains("# 茶");
    assertThat(results.get(3)).contains("a.md:1:# 茶");
    assertThat(results.get(5)).contains("Likes tea.");
    assertThat(results.get(6)).contains("1535-01-18");
    assertThat(results.get(7)).contains("org.apache.tika:tika-parser-pdf-module:");
    assertThat(results.get(8)).contains("org.apache.tika:tika-encoding-detector-mojibuster:");
    assertThat(results.get(9)).isEqualTo("Lima");
  }
}
