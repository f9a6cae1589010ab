package dev.iagent.tool.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ArgumentCheck;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Media;
import dev.iagent.workspace.TextFile;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Optional;

/**
 * Gives an image, or a page of a file's text. It adds no line numbers, which a model might copy
 * into an edit.
 */
public final class ReadFileTool extends DeclaredTool {
  private static final int PAGE = 16_000;
  private static final int MAX_KEY_LENGTH = 4_000;

  private final Workspace workspace;
  private final Secrets secrets;

  public ReadFileTool(Workspace workspace, Secrets secrets) {
    super(
        ToolSpec.named("read_file", "Read a text, PDF, Office or image file.")
            .required("path", "Path in the workspace")
            .optional("offset", ToolSpec.Type.INTEGER, "First line, from 1")
            .optional("limit", ToolSpec.Type.INTEGER, "Number of lines")
            .optional("encoding", "Only if it cannot be told, such as gbk")
            .readOnly());
    this.workspace = workspace;
    this.secrets = secrets;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    // Models that count from 0 mean the first line too.
    boolean fromZero = arguments.path("offset").asDouble() == 0;
    long first = fromZero ? 1 : ArgumentCheck.positive(arguments, "offset", 1);
    long limit = ArgumentCheck.positive(arguments, "limit", Long.MAX_VALUE);
    TextFile found = TextFile.find(workspace, arguments.path("path").asText());
    String encoding = arguments.path("encoding").asText();
    TextFile file = encoding.isBlank() ? found : found.in(encoding);
    Optional<Part.Image> image = Media.image(file.path(), file.name());
    if (image.isPresent()) {
      String facts = image.get().mediaType() + ", " + Texts.count(file.size(), "byte");
      String text = "[" + file.name() + " is an image: " + facts + "]";
      return new ToolResult(true, Text.of("image"), text, List.of(image.get()));
    }
    if (file.isBinary()) {
      return ToolResult.failed(Text.of("binary"), file.binary().problem());
    }
    try (Reader text = file.reader(context.cancellation())) {
      var lines = new LineReader(text, context.cancellation());
      long skipped = lines.skip(first - 1);
      if (lines.hasMore()) {
        return withEncoding(page(lines, first, limit), file);
      }
      if (skipped == 0) {
        return ToolResult.ok(Text.of("{#0} line(s)", 0), "[" + file.name() + " is empty]");
      }
      throw new IagentException(
          "{0} has only {#1} line(s).", "Use a smaller offset.", file.name(), skipped);
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("read {0}", file.name()), e);
    }
  }

  private static ToolResult withEncoding(ToolResult page, TextFile file) {
    Text summary = Text.of("{0}, {1}", page.summary(), file.charset());
    return file.assumption()
        .map(note -> ToolResult.ok(summary, page.text() + "\n[" + note + "]"))
        .orElse(page);
  }

  private ToolResult page(LineReader lines, long first, long limit) throws IOException {
    var text = new StringBuilder();
    long count = 0;
    while (count < limit && lines.hasMore()) {
      // It reads past the page's end, so that a key which lies across the cut is masked whole.
      String line = lines.read(PAGE + MAX_KEY_LENGTH);
      if (text.length() + line.length() > PAGE) {
        return count == 0 ? startOfLongLine(line, first) : partial(text, first, count);
      }
      text.append(line);
      count++;
    }
    return lines.hasMore() ? partial(text, first, count) : result(text, count, "");
  }

  private ToolResult partial(CharSequence text, long first, long count) {
    long next = first + count;
    String marker = "[Lines " + first + "-" + (next - 1) + " shown. Read on with offset=" + next;
    return result(text, count, marker + ".]");
  }

  private ToolResult startOfLongLine(String line, long number) {
    var safe = new StringBuilder();
    // Left open, so that it keeps back the start of a key whose end was not read.
    secrets.masking(safe::append).accept(line);
    String marker =
        "\n[Line %s is cut after %s. See the rest with cut -c in bash; any next line is at offset=%s.]"
            .formatted(number, Texts.count(PAGE, "character"), number + 1);
    return result(Texts.cutEnd(safe.toString(), PAGE), 1, marker);
  }

  private ToolResult result(CharSequence text, long count, String marker) {
    return ToolResult.ok(Text.of("{#0} line(s)", count), secrets.mask(text.toString()) + marker);
  }
}
