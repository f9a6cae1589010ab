package dev.iagent.session.data;

import dev.iagent.agent.Part;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Spelling;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Listing;
import dev.iagent.workspace.Media;
import dev.iagent.workspace.TextFile;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.documents.Documents;
import dev.iagent.workspace.tables.DataTable;
import dev.iagent.workspace.tables.Profile;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The files and folders that a task names with {@code @path}, in a form that a model can be shown.
 */
public final class Attachments {
  /** What {@code @notebook} names, unless a file has that name. */
  private static final String NOTEBOOK = "notebook";

  private static final int MAX_FILES = 20;
  private static final int MAX_TEXT_LENGTH = 100_000;
  private static final int MAX_TABLE_LENGTH = 20_000;
  private static final int MAX_PROFILED = 200_000_000;
  private static final int MAX_TEXT = 400_000;
  private static final int MAX_IMAGE_BYTES = 15_000_000;
  private static final int MAX_LISTED = 200;

  private final Secrets secrets;
  private final Consumer<Text> notices;
  private final Cancellation cancellation;
  private final Map<String, List<Part>> byName = new LinkedHashMap<>();
  private boolean wantsNotebook;
  private long characters;
  private long imageBytes;

  private Attachments(Secrets secrets, Consumer<Text> notices, Cancellation cancellation) {

    this.secrets = secrets;
    this.notices = notices;
    this.cancellation = cancellation;
  }

  /**
   * Reads each one once.
   *
   * @param task as typed, so that an {@code @path} within a variable's value attaches nothing
   */
  public static Attachments find(
      String task,
      UnaryOperator<String> expandVariables,
      Workspace workspace,
      Secrets secrets,
      Consumer<Text> notices,
      Cancellation cancellation) {
    var attachments = new Attachments(secrets, notices, cancellation);
    var files = new LinkedHashSet<Path>();
    var missing = new LinkedHashSet<String>();
    for (String path :
        new Mentions(task, expandVariables, workspace.root()).files(missing::add, cancellation)) {
      try {
        files.add(workspace.resolve(path));
      } catch (IagentException e) {
        notices.accept(
            e.problem().then(Text.of("It is not attached; copy it into the workspace first.")));
      }
    }
    attachments.wantsNotebook = missing.remove(NOTEBOOK);
    for (String name : missing.stream().limit(MAX_FILES).toList()) {
      notices.accept(
          Text.of("There is no `{0}` in the workspace, so it is not attached.", name)
              .then(Spelling.suggest(name, workspace.listing().names(), Text.NONE)));
    }
    requireAtMost(MAX_FILES, files.size(), "The task attaches more than {#0} file(s).");
    for (Path file : files) {
      String name = workspace.relative(file);
      attachments.byName.put(name, attachments.read(file, name));
    }
    return attachments;
  }

  /** In the order of mention: a text, or a label and then an image. */
  public Map<String, List<Part>> byName() {
    return byName;
  }

  public boolean wantsNotebook() {
    return wantsNotebook;
  }

  private List<Part> read(Path path, String name) {
    cancellation.throwIfCancelled();
    if (Files.isDirectory(path)) {
      return framed("folder", name + "/", listing(path));
    }
    TextFile file = TextFile.find(path, name);
    Optional<Part.Image> image = Media.image(path, name);
    if (image.isPresent()) {
      imageBytes += file.size();
      requireAtMost(MAX_IMAGE_BYTES, imageBytes, "The task attaches more than {#0} image byte(s).");
      return List.of(new Part.Text("[Attached image: " + name + "]"), image.get());
    }
    if (file.isBinary()) {
      throw new IagentException(
          file.binary().problem(),
          Text.of("Attach text, an image, a PDF or an Office file, or leave out the @."));
    }
    // Text is read well past the cut, so that a key which lies across it is masked whole.
    String text =
        file.start(file.document() == null ? 3 * MAX_TEXT_LENGTH : Integer.MAX_VALUE, cancellation);
    if (file.document() != null) {
      Documents.notes(text).forEach(note -> notices.accept(note));
    }
    String assumed = file.assumption().map(doubt -> told(doubt)).orElse("");
    boolean isLongTable =
        name.matches("(?is).*\\.(csv|tsv|xls[xm]?)")
            && text.length() > MAX_TABLE_LENGTH
            && file.size() <= MAX_PROFILED;
    return framed(
        "file",
        name,
        assumed + Texts.cutEnd(isLongTable ? table(file, text) : text, 3 * MAX_TEXT_LENGTH));
  }

  /** Shows a notice to the user, and returns it as a line for the model. */
  private String told(Text doubt) {
    notices.accept(doubt);
    return "[" + doubt.english() + "]\n";
  }

  private String listing(Path folder) {
    Listing found = Workspace.at(folder).listing();
    return found.names().isEmpty()
        ? "(empty)"
        : found.names().stream()
            .limit(MAX_LISTED)
            .collect(Collectors.joining("\n", "", found.isWhole() ? "" : "\n(and more)"));
  }

  private String table(TextFile file, String text) {
    String shown = file.document() == null ? profile(file).orElse(text) : sheets(text, file.name());
    if (shown.equals(text)) {
      return text;
    }
    notices.accept(
        Text.of("`{0}` is long, so a profile of it and its first rows are attached.", file.name()));
    return "[This is only a profile of it, and a sample. Compute from the file itself.]\n" + shown;
  }

  private String sheets(String workbook, String name) {
    List<String> sections = DataTable.sections(workbook);
    var shown = new StringBuilder();
    for (String section : sections) {
      String mark = section.substring(0, section.indexOf('\n') + 1);
      shown.append(
          mark.startsWith("[Sheet ") && section.length() > MAX_TABLE_LENGTH / sections.size()
              ? profile(new StringReader(DataTable.csvOf(section)), name)
                  .map(mark::concat)
                  .orElse(section)
              : section);
    }
    return shown.toString();
  }

  private Optional<String> profile(TextFile file) {
    return Io.get(
        Text.of("read {0}", file.name()),
        () -> {
          try (Reader csv = file.reader(cancellation)) {
            return profile(csv, file.name());
          }
        });
  }

  private Optional<String> profile(Reader csv, String name) {
    return Profile.of(csv, secrets::mask, cancellation)
        .map(
            profile ->
                profile.assumptions(name).stream()
                        .map(doubt -> told(doubt))
                        .collect(Collectors.joining())
                    + profile.text());
  }

  private List<Part> framed(String kind, String name, String whole) {
    String text = secrets.mask(whole);
    characters += Math.min(text.length(), MAX_TEXT_LENGTH);
    requireAtMost(MAX_TEXT, characters, "The task attaches more than {#0} character(s).");
    if (text.length() > MAX_TEXT_LENGTH) {
      Text cut = Text.of("{0} is cut after {#1} character(s).", name, MAX_TEXT_LENGTH);
      notices.accept(cut);
      text = Texts.cutEnd(text, MAX_TEXT_LENGTH) + "\n[" + cut.english() + "]";
    }
    String body = text.endsWith("\n") ? text : text + "\n";
    return List.of(
        new Part.Text("[Attached " + kind + ": " + name + "]\n" + body + "[End of " + name + "]"));
  }

  private static void requireAtMost(int most, long count, @Template String problem) {
    if (count > most) {
      throw new IagentException(
          problem, "Attach less, or leave out the @ so that the agent reads what it needs.", most);
    }
  }
}
