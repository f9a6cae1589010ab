package dev.iagent.util;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The libraries for one feature, which a project that depends on iagent has only if it adds them.
 */
public final class OptionalLibraries {
  private static final String TIKA = "org.apache.tika:tika-%s:4.2.0";

  public static final OptionalLibraries DOCUMENTS =
      new OptionalLibraries(
          Text.of("Reading PDF and Office files"),
          Map.of(
              TIKA.formatted("parser-pdf-module"), "org.apache.tika.parser.pdf.PDFParser",
              TIKA.formatted("parser-microsoft-module"),
                  "org.apache.tika.parser.microsoft.OfficeParser",
              TIKA.formatted("parser-miscoffice-module"),
                  "org.apache.tika.parser.odf.OpenDocumentParser"));

  public static final OptionalLibraries ENCODINGS =
      new OptionalLibraries(
          Text.of("Reading text that is not UTF-8"),
          Map.of(
              TIKA.formatted("encoding-detector-mojibuster"),
              "org.apache.tika.ml.chardetect.MojibusterEncodingDetector"));

  public static final OptionalLibraries RESOLVER =
      new OptionalLibraries(
          Text.of("Fetching the local embedding model"),
          Map.of(
              "eu.maveniverse.maven.mima.runtime:standalone-static:2.4.48",
              "eu.maveniverse.maven.mima.runtime.standalonestatic.StandaloneStaticRuntime"));

  public static final OptionalLibraries ARCHIVES =
      new OptionalLibraries(
          Text.of("Fetching a local model's server"),
          Map.of(
              "org.apache.commons:commons-compress:1.28.0",
              "org.apache.commons.compress.archivers.tar.TarArchiveInputStream",
              "io.airlift:aircompressor:2.0.3",
              "io.airlift.compress.zstd.ZstdInputStream"));

  /** One class of each library, by its Maven coordinates. */
  final Map<String, String> classes;

  private final Lazy<Optional<Text>> problem;

  private OptionalLibraries(Text feature, Map<String, String> classes) {
    this.classes = classes;
    this.problem = new Lazy<>(() -> check(feature));
  }

  /** Throws, naming those that are missing. Call it before any of their classes is used. */
  public void require() {
    if (problem.get().isPresent()) {
      throw new IagentException(problem.get().get(), Text.of("Add that to its dependencies."));
    }
  }

  private Optional<Text> check(Text feature) {
    List<String> missing =
        classes.entrySet().stream()
            .filter(each -> !has(each.getValue()))
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    if (missing.isEmpty()) {
      return Optional.empty();
    }
    Text problem =
        Text.of("{0} needs {1}, which this program lacks.", feature, String.join(", ", missing));
    // A tool's failure goes to the model, which cannot mend this one.
    System.getLogger("dev.iagent").log(System.Logger.Level.WARNING, problem.english());
    return Optional.of(problem);
  }

  private static boolean has(String type) {
    return OptionalLibraries.class.getResource("/" + type.replace('.', '/') + ".class") != null;
  }
}
