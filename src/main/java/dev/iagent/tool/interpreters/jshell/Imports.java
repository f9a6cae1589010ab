package dev.iagent.tool.interpreters.jshell;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jdk.jshell.ImportSnippet;
import jdk.jshell.JShell;
import jdk.jshell.PersistentSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.TypeDeclSnippet;

/** What cells have with no import of their own. */
record Imports(JShell shell) {
  private static final List<String> PACKAGES =
      List.of(
          "io",
          "math",
          "net",
          "nio.file",
          "time",
          "util",
          "util.concurrent",
          "util.function",
          "util.regex",
          "util.stream");

  void addUsual() {
    PACKAGES.forEach(name -> shell.eval("import java." + name + ".*;"));
    shell.eval("import static " + Notebook.class.getName() + ".*;");
  }

  /**
   * Lets the user's names win over the usual ones, such as Tool and Stream. After a whole package
   * is imported, Java would call such a name ambiguous, unless one of the two is imported by
   * itself.
   */
  void giveWayTo(Snippet snippet) {
    if (snippet instanceof ImportSnippet whole && whole.fullname().endsWith(".*")) {
      String prefix = whole.fullname().substring(0, whole.fullname().length() - ".*".length());
      List<String> chosen =
          Stream.concat(shell.imports(), shell.types()).map(PersistentSnippet::name).toList();
      usualNames(prefix)
          .filter(name -> !chosen.contains(name))
          .filter(name -> hasClass(prefix + "." + name) || hasClass(prefix + "$" + name))
          .forEach(name -> shell.eval("import " + prefix + "." + name + ";"));
    } else if (snippet instanceof TypeDeclSnippet type) {
      // With both, JShell could compile nothing more.
      shell.imports().filter(each -> each.name().equals(type.name())).toList().forEach(shell::drop);
    }
  }

  /**
   * Our own class names, and those of the packages that we import and the jjava kernel does not.
   */
  private static Stream<String> usualNames(String imported) {
    Stream<String> ofJdk =
        Stream.of("java.nio.file", "java.util.function", "java.util.stream")
            .filter(any -> !imported.startsWith("java."))
            .flatMap(Imports::classesIn);
    return Stream.concat(Stream.of(Notebook.class.getClasses()).map(Class::getSimpleName), ofJdk);
  }

  private static Stream<String> classesIn(String name) {
    try (Stream<Path> files =
        Files.list(Path.of(URI.create("jrt:/java.base/" + name.replace('.', '/'))))) {
      return files
          .map(file -> file.getFileName().toString().replace(".class", ""))
          .filter(each -> !each.contains("$") && hasClass(name + "." + each))
          .toList()
          .stream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean hasClass(String name) {
    // JShell has made its loader this thread's.
    ClassLoader ofCells = Thread.currentThread().getContextClassLoader();
    try {
      return Modifier.isPublic(Class.forName(name, false, ofCells).getModifiers());
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }
}
