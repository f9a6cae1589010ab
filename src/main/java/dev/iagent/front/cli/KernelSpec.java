package dev.iagent.front.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.iagent.grammar.PlainCells;
import dev.iagent.tool.interpreters.OwnPython;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Version;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The folder from which Jupyter learns how to start iagent. */
record KernelSpec(Path folder) {
  /** Each has a kernel beside this one, which runs this one's jar with a flag. */
  private static final List<PlainCells> LANGUAGES = List.of(PlainCells.PYTHON, PlainCells.JAVA);

  private static final String SPEC = "kernel.json";
  private static final String JAR = "iagent.jar";
  private static final String ARCHIVE = "iagent.jsa";

  private static final List<String> LOGOS =
      List.of("logo-32x32.png", "logo-64x64.png", "logo-svg.svg");

  /** The folder of the running jar, which may or may not be a kernelspec. */
  static KernelSpec aroundThisJar() {
    return new KernelSpec(Version.jar().resolveSibling(""));
  }

  /** Whether the wheel put it here. Then its files are for pip to change. */
  boolean belongsToPip() {
    return Files.exists(folder.resolve("launcher/launch.py"));
  }

  boolean isThisWheel() {
    try {
      return belongsToPip() && Files.isSameFile(folder.resolve(JAR), Version.jar());
    } catch (IOException e) {
      return false;
    }
  }

  void install() {
    refuseIfInstalledByPip();
    try {

      AtomicFiles.write(folder.resolve(JAR), Files.readAllBytes(Version.jar()));
      JsonObject main = spec();
      write(main, folder);
      for (PlainCells language : LANGUAGES) {
        JsonObject spec = main.deepCopy();
        spec.getAsJsonArray("argv").add("--" + language.word());
        spec.addProperty("display_name", "iagent (" + language.title + ")");
        spec.addProperty("language", language.word());
        write(spec, folderOf(language));
      }
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("install the kernel in {0}", folder), e);
    }
  }

  private static void write(JsonObject spec, Path into) throws IOException {

    for (String logo : LOGOS) {
      AtomicFiles.write(
          into.resolve(logo), TextFiles.resource(KernelSpec.class, "/kernel/" + logo));
    }
    String text =
        new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(spec) + "\n";
    // Last: Jupyter offers the kernel once this exists.
    AtomicFiles.write(into.resolve(SPEC), text.getBytes(UTF_8));
  }

  private Path folderOf(PlainCells language) {
    return folder.resolveSibling("iagent-" + language.word());
  }

  List<Path> otherSpecs() {
    return LANGUAGES.stream().map(language -> folderOf(language).resolve(SPEC)).toList();
  }

  /** What Jupyter's command line asks for. */
  static PlainCells plainCellsIn(List<String> arguments) {
    for (PlainCells language : LANGUAGES) {
      if (arguments.contains("--" + language.word())) {
        return language;
      }
    }
    return PlainCells.TASKS;
  }

  ClassArchive archive() {
    return new ClassArchive(folder.resolve(ARCHIVE), folder.resolve(JAR));
  }

  void uninstall() {
    refuseIfInstalledByPip();
    if (!Files.isDirectory(folder)) {
      throw new IagentException(
          Text.of("There is no iagent kernel in {0}.", folder),
          Text.of(
              aroundThisJar().belongsToPip()
                  ? "To remove the one that pip installed, run: pip uninstall iagent-kernel"
                  : "Give the option that it was installed with; `jupyter kernelspec list` shows where it is."));
    }

    for (Path each :
        Stream.concat(LANGUAGES.stream().map(this::folderOf), Stream.of(folder)).toList()) {
      if (Files.exists(each)) {
        Io.run(Text.of("remove {0}", each), () -> FileTree.delete(each));
      }
    }
  }

  private void refuseIfInstalledByPip() {
    if (belongsToPip()) {
      throw new IagentException(
          "The kernel in {0} belongs to pip.",
          "To remove it, run: pip uninstall iagent-kernel", folder);
    }
  }

  private JsonObject spec() {
    JsonObject spec =
        JsonParser.parseString(
                new String(TextFiles.resource(KernelSpec.class, "/kernel/" + SPEC), UTF_8))
            .getAsJsonObject();
    List<JsonElement> argv = spec.getAsJsonArray("argv").asList();
    argv.replaceAll(word -> new JsonPrimitive(withPath(word.getAsString())));
    OwnPython.find()
        .ifPresent(
            python -> argv.add(1, new JsonPrimitive("-D" + OwnPython.PROPERTY + "=" + python)));
    // Only on Linux does the locale decide whether Java can name a file in Chinese.
    if (!System.getProperty("os.name").equals("Linux")) {
      spec.getAsJsonObject("env").remove("LC_ALL");
    }
    return spec;
  }

  private String withPath(String word) {
    return word.replace("@java@", ClassArchive.JAVA.toString())
        .replace("@jar@", folder.resolve(JAR).toString())
        .replace("@archive@", folder.resolve(ARCHIVE).toString());
  }
}
