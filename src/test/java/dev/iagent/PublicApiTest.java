package dev.iagent;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever is public in dev.iagent is kept for ever, so a change to it must be meant. */
class PublicApiTest {
  private static final Path LIST = Path.of("docs/api-signatures.txt");

  @Test
  void theSignaturesAreThoseInTheCheckedInList() throws Exception {
    List<String> signatures = new ArrayList<>();
    try (Stream<Path> sources = Files.list(Path.of("src/main/java/dev/iagent"))) {
      for (Path source :
          sources.filter(file -> file.toString().matches(".*[A-Z]\\w*\\.java")).toList()) {
        Class<?> type =
            Class.forName("dev.iagent." + source.getFileName().toString().replace(".java", ""));
        signatures.addAll(signaturesOf(type).toList());
      }
    }
    Collections.sort(signatures);
    if (Boolean.getBoolean("docs.write")) {
      Files.write(LIST, signatures);
    }
    assertThat(signatures).isEqualTo(Files.readAllLines(LIST));
    assertThat(signatures)
        .noneMatch(line -> line.matches(".*\\b(com|org|io|okhttp3|dev\\.iagent\\.[a-z]+)\\..*"));
  }

  private static Stream<String> signaturesOf(Class<?> type) {
    if (!Modifier.isPublic(type.getModifiers())) {
      return Stream.empty();
    }
    Stream<String> members =
        Stream.<Executable>concat(
                Stream.of(type.getConstructors()), Stream.of(type.getDeclaredMethods()))
            .filter(member -> Modifier.isPublic(member.getModifiers()))
            .map(member -> member.toGenericString().replace("synchronized ", ""));
    Stream<String> nested =
        Stream.of(type.getDeclaredClasses()).flatMap(PublicApiTest::signaturesOf);
    return Stream.of(Stream.of(type.toGenericString()), members, nested).flatMap(lines -> lines);
  }
}
