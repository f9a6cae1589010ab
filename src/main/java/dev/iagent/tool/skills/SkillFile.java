package dev.iagent.tool.skills;

import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.FileNames;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.reader.ReaderException;

/** Reads a {@code SKILL.md}: YAML between two lines of dashes, then the instructions. */
final class SkillFile {
  private static final int MAX_BYTES = 200_000;
  private static final int MAX_NAME_LENGTH = 64;
  private static final String FORM =
      "Start the file with a line ---, then \"name: …\" and \"description: …\", then another ---.";
  private static final Pattern UNQUOTED_VALUE =
      Pattern.compile("(?m)^([\\w-]+:[ \\t]+)([^\\s'\"|>\\[{#].*+(?:\\n +\\S.*+)*+)");

  private final String file;
  private final List<String> lines;

  private SkillFile(String file, String text) {
    this.file = file;
    this.lines = text.lines().toList();
  }

  static Skill read(Path folder, Path path, String file) {
    try {
      return new SkillFile(file, TextFiles.read(path, file, MAX_BYTES)).parse(folder);
    } catch (IagentException e) {
      return new Skill.Broken(FileNames.name(folder), file, path.toFile().lastModified(), e);
    }
  }

  private Skill parse(Path folder) {
    int start = firstLine(0, line -> !line.isBlank()).orElse(0);
    if (lines.isEmpty() || !isDashes(lines.get(start))) {
      throw fault(start, "Line {0} of {1} is not the --- that opens the front matter.");
    }
    int end =
        firstLine(start + 1, SkillFile::isDashes)
            .orElseThrow(
                () -> fault(start, "Line {0} of {1} opens front matter that no --- closes."));
    // Blank lines stand for what is above, so that the parser counts lines as the file does.
    List<NodeTuple> fields = fields("\n".repeat(start + 1) + text(start + 1, end));
    String name = value(fields, "name").orElse(FileNames.name(folder));
    if (name.length() > MAX_NAME_LENGTH) {
      throw new IagentException(
          "Line {0} of {1} opens front matter whose name is over {2} characters.",
          FORM, start + 1, file, MAX_NAME_LENGTH);
    }
    String description =
        value(fields, "description")
            .orElseThrow(
                () -> fault(start, "Line {0} of {1} opens front matter that has no description."));
    boolean isHidden =
        value(fields, "disable-model-invocation").orElse("").matches("(?i)true|yes|on");
    return new Skill.Usable(
        name, file, description, text(end + 1, lines.size()).strip(), folder, isHidden);
  }

  private List<NodeTuple> fields(String yaml) {
    String lenient = lenient(yaml);
    try {
      Node root = new Yaml().compose(new StringReader(lenient));
      if (root instanceof MappingNode mapping) {
        return mapping.getValue();
      } else if (root == null) {
        return List.of();
      }
      throw fault(
          root.getStartMark().getLine(), "Line {0} of {1} is not of the form \"name: value\".");
    } catch (MarkedYAMLException e) {
      // An unclosed quote or bracket is noticed late; the context is where it began.
      boolean late = String.valueOf(e.getContext()).matches("while (scanning a|parsing a flow).*");
      throw fault(
          (late ? e.getContextMark() : e.getProblemMark()).getLine(),
          "Line {0} of {1} is not valid YAML.");
    } catch (ReaderException e) {
      int line = firstLine(0, each -> each.indexOf(e.getCodePoint()) >= 0).orElse(0);
      throw fault(line, "Line {0} of {1} holds a control character.");
    } catch (YAMLException e) {
      throw fault(0, "Line {0} of {1} opens front matter that nests or repeats too much.");
    }
  }

  /** YAML refuses "description: Use when: …", a Chinese colon and a pasted no-break space. */
  private static String lenient(String yaml) {
    return UNQUOTED_VALUE
        .matcher(yaml.replace('\u00A0', ' ').replaceAll("(?m)^([\\w-]+)：", "$1: "))
        .replaceAll(
            field ->
                Matcher.quoteReplacement(field.group(1) + quoted(field.group(1), field.group(2))));
  }

  private static String quoted(String key, String value) {
    // In a description, " #" is prose and starts no comment.
    boolean hasHash =
        key.toLowerCase(Locale.ROOT).startsWith("description") && value.contains(" #");
    return hasHash || value.matches("(?s).*:(\\s.*)?")
        ? "'" + value.replace("'", "''") + "'"
        : value;
  }

  private Optional<String> value(List<NodeTuple> fields, String key) {
    for (NodeTuple field : fields) {
      if (field.getKeyNode() instanceof ScalarNode name && name.getValue().equalsIgnoreCase(key)) {
        if (!(field.getValueNode() instanceof ScalarNode value)) {
          throw new IagentException(
              "Line {0} of {1} has a {2} that is not plain text.",
              FORM, name.getStartMark().getLine() + 1, file, key);
        }
        return Optional.of(value.getValue().replaceAll("\\s+", " ").strip())
            .filter(text -> !text.isEmpty());
      }
    }
    return Optional.empty();
  }

  private OptionalInt firstLine(int from, Predicate<String> test) {
    return IntStream.range(from, lines.size()).filter(i -> test.test(lines.get(i))).findFirst();
  }

  private static boolean isDashes(String line) {
    return line.stripTrailing().equals("---");
  }

  private String text(int from, int to) {
    return String.join("\n", lines.subList(from, to));
  }

  private IagentException fault(int index, @Template String problem) {
    return new IagentException(problem, FORM, index + 1, file);
  }
}
