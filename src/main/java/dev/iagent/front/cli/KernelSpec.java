package dev.iagent.front.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.iagent.tool.interpreters.OwnPython;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Version;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The folder from which Jupyter learns how to start iagent. */
record KernelSpec(Path folder) {
  /** Makes a kernel iagent-python. */
  static final String PYTHON_FLAG = "--python";

  private static final String SPEC = "kernel.json";
  private static final String JAR = "iagent.jar";
  private static final String ARCHIVE = "iagent.jsa";
  private static final String PIP_UNINSTALL = "pip uninstall iagent-kernel";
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
      Files.createDirectories(folder);
      AtomicFiles.write(folder.resolve(JAR), Files.readAllBytes(Version.jar()));
      JsonObject spec = spec();
      write(spec, folder);
      spec.getAsJsonArray("argv").add(PYTHON_FLAG);
      spec.addProperty("display_name", "iagent (Python)");
      spec.addProperty("language", "python");
      write(spec, pythonFolder());
    } catch (IOException e) {
      throw IagentException.couldNot("install the kernel in " + folder, e);
    }
  }

  private static void write(JsonObject spec, Path into) throws IOException {
    Files.createDirectories(into);
    for (String logo : LOGOS) {
      AtomicFiles.write(
          into.resolve(logo), TextFiles.resource(KernelSpec.class, "/kernel/" + logo));
    }
    String text =
        new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(spec) + "\n";
    // Last: Jupyter offers the kernel once this exists.
    AtomicFiles.write(into.resolve(SPEC), text.getBytes(UTF_8));
  }

  /** That of iagent-python, which runs the jar in this one. */
  private Path pythonFolder() {
    return folder.resolveSibling("iagent-python");
  }

  ClassArchive archive() {
    return new ClassArchive(folder.resolve(ARCHIVE), folder.resolve(JAR));
  }

  void uninstall() {
    refuseIfInstalledByPip();
    if (!Files.isDirectory(folder)) {
      throw new IagentException(
          "There is no iagent kernel in " + folder + ".",
          aroundThisJar().belongsToPip()
              ? "To remove the one that pip installed, run: " + PIP_UNINSTALL
              : "Give the option that it was installed with; `jupyter kernelspec list` shows where"
                  + " it is.");
    }

    for (Path each : List.of(pythonFolder(), folder)) {
      if (Files.exists(each)) {
        Io.run("remove " + each, () -> FileTree.delete(each));
      }
    }
  }

  private void refuseIfInstalledByPip() {
    if (belongsToPip()) {
      throw new IagentException(
          "The kernel in " + folder + " belongs to pip.", "To remove it, run: " + PIP_UNINSTALL);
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
    String placeholder = word.replaceFirst(".*=", "");
    return switch (placeholder) {
      case "@java@" -> ClassArchive.JAVA.toString();
      case "@jar@" -> folder.resolve(JAR).toString();
      case "@archive@" -> word.replace(placeholder, folder.resolve(ARCHIVE).toString());
      default -> word;
    };
  }
}
