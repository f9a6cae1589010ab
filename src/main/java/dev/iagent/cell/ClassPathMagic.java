package dev.iagent.cell;

import dev.iagent.grammar.Invocation;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.search.Glob;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** {@code %classpath}, and jjava's {@code %jars}, which takes a folder for the jars in it. */
record ClassPathMagic(boolean onlyJars, JavaLibraries libraries, Settings settings)
    implements Magic {
  private static final int MAX_SEARCHED = 100_000;
  // The folders before the first name that has a wildcard, and the rest.
  private static final Pattern GLOB = Pattern.compile("([^*?]*[/\\\\])?(.*[*?].*)");

  @Override
  public Declaration declaration() {
    return onlyJars
        ? new Declaration(
            "%jars PATH …",
            "Adds jars to Java cells, as `%classpath` does. A folder stands for the jars in it.",
            Takes.WORDS,
            List.of(),
            "%jars lib")
        : new Declaration(
            "%classpath PATH …",
            "Adds your own jars and folders of classes to Java cells. A path starts from the notebook's folder, and may have `*` or `**`.",
            Takes.WORDS,
            List.of(),
            "%classpath target/classes lib/*.jar");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.words().isEmpty()) {
      throw misuse("%{0} needs a jar or a folder.", name());
    }
    libraries.addOwn(
        call.words().stream().flatMap(word -> find(word).stream()).distinct().toList(), cell);
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.files();
  }

  private List<Path> find(String word) {
    Matcher glob = GLOB.matcher(word);
    Stream<Path> named =
        glob.matches()
            ? matches(
                settings.file(Objects.toString(glob.group(1), ".")).normalize(),
                glob.group(2).replace('\\', '/'))
            : Stream.of(settings.file(word).normalize()).filter(Files::exists);
    List<Path> found =
        named
            .flatMap(
                path ->
                    onlyJars && Files.isDirectory(path)
                        ? FileTree.children(path, ClassPathMagic::isJar).stream()
                        : Stream.of(path))
            .toList();
    if (found.isEmpty()) {
      throw new IagentException(
          "There is no jar or folder of classes at {0}.",
          "Nothing was added. A path starts from {1}.", Texts.cutEnd(word, 200), settings.folder());
    }
    found.forEach(ClassPathMagic::check);
    return found;
  }

  private static Stream<Path> matches(Path folder, String pattern) {
    Glob glob = Glob.ofShell(pattern);
    int depth = pattern.contains("**") ? Integer.MAX_VALUE : pattern.split("/", -1).length;
    return FileTree.nearest(
            folder,
            path ->
                isJar(path) || (Files.isDirectory(path) && !FileNames.name(path).startsWith(".")),
            inner -> folder.relativize(inner).getNameCount() < depth,
            MAX_SEARCHED)
        .stream()
        .filter(path -> glob.matches(FileNames.below(folder, path)));
  }

  private static boolean isJar(Path path) {
    return FileNames.name(path).toLowerCase(Locale.ROOT).endsWith(".jar");
  }

  private static void check(Path path) {
    if (path.toString().contains(File.pathSeparator)) {
      throw new IagentException(
          "Java cannot load {0}, as its path has a '{1}'.", "Rename it.", path, File.pathSeparator);
    }
    if (!Files.isDirectory(path) && !opens(path)) {
      throw new IagentException(
          "{0} is not a jar, or is damaged.",
          "Nothing was added. For class files, name the folder that holds their packages.", path);
    }
  }

  private static boolean opens(Path jar) {
    try {
      // A pipe would never answer.
      if (Files.isRegularFile(jar)) {
        new ZipFile(jar.toFile()).close();
        return true;
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }
}
