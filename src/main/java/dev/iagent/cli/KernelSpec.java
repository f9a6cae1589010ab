package dev.iagent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.iagent.core.IagentException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The folder from which Jupyter learns how to start iagent. */
record KernelSpec(Path folder) {
  private static final String SPEC = "kernel.json";
  private static final String JAR = "iagent.jar";
  private static final String ARCHIVE = "iagent.jsa";
  private static final String PIP_UNINSTALL = "pip uninstall iagent-kernel";
  private static final List<String> LOGOS =
      List.of("logo-32x32.png", "logo-64x64.png", "logo-svg.svg");

  /** The folder of the running jar, which may or may not be a kernelspec. */
  static KernelSpec aroundThisJar() {
    return new KernelSpec(Installation.jar().resolveSibling(""));
  }

  /** Whether the wheel put it here. Then its files are for pip to change. */
  boolean belongsToPip() {
    return Files.exists(folder.resolve("launcher/launch.py"));
  }

  boolean isThisWheel() {
    try {
      return belongsToPip() && Files.isSameFile(folder.resolve(JAR), Installation.jar());
    } catch (IOException e) {
      return false;
    }
  }

  void install() {
    refuseIfInstalledByPip();
    try {
      Files.createDirectories(folder);
      write(JAR, Files.readAllBytes(Installation.jar()));
      for (String logo : LOGOS) {
        write(logo, template(logo));
      }
      write(SPEC, spec().getBytes(UTF_8)); // Last: Jupyter offers the kernel once this exists.
    } catch (IOException e) {
      throw IagentException.couldNot("install the kernel in " + folder, e);
    }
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
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw IagentException.couldNot("remove " + folder, e);
    }
  }

  private void refuseIfInstalledByPip() {
    if (belongsToPip()) {
      throw new IagentException(
          "The kernel in " + folder + " belongs to pip.", "To remove it, run: " + PIP_UNINSTALL);
    }
  }

  private String spec() throws IOException {
    JsonObject spec = JsonParser.parseString(new String(template(SPEC), UTF_8)).getAsJsonObject();
    var paths =
        Map.of(
            "@java@", Installation.java(),
            "@jar@", folder.resolve(JAR),
            "@archive@", folder.resolve(ARCHIVE));
    JsonArray argv = spec.getAsJsonArray("argv");
    for (int i = 0; i < argv.size(); i++) {
      String word = argv.get(i).getAsString();
      for (var path : paths.entrySet()) {
        if (word.endsWith(path.getKey())) {
          argv.set(i, new JsonPrimitive(word.replace(path.getKey(), path.getValue().toString())));
        }
      }
    }
    // Only on Linux does the locale decide whether Java can name a file in Chinese.
    if (!System.getProperty("os.name").equals("Linux")) {
      spec.getAsJsonObject("env").remove("LC_ALL");
    }
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(spec) + "\n";
  }

  // By renaming, so that a running kernel keeps the jar that it has open.
  private void write(String name, byte[] content) throws IOException {
    Path draft = Files.write(folder.resolve(name + ".new"), content);
    Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  private static byte[] template(String name) throws IOException {
    try (InputStream in = KernelSpec.class.getResourceAsStream("/kernel/" + name)) {
      return Objects.requireNonNull(in, name).readAllBytes();
    }
  }
}
