package dev.iagent.agent;

import dev.iagent.util.Text;
import java.util.List;

/**
 * What a tool did. A failure is a result too: the model reads it and tries something else.
 *
 * @param summary a word or two for the reader, such as "exit 0" or "11 lines"
 * @param text all that the model is told
 * @param explanation the text again if it is an error of ours, so that it can be translated
 */
public record ToolResult(
    boolean ok, Text summary, String text, List<Part.Image> images, Text explanation) {
  public ToolResult {
    images = List.copyOf(images);
  }

  public ToolResult(boolean ok, Text summary, String text, List<Part.Image> images) {
    this(ok, summary, text, images, Text.NONE);
  }

  public static ToolResult ok(Text summary, String text) {
    return new ToolResult(true, summary, text, List.of());
  }

  public static ToolResult failed(Text summary, String text) {
    return new ToolResult(false, summary, text, List.of());
  }

  public static ToolResult failed(Text summary, Text why) {
    return new ToolResult(false, summary, why.english().strip(), List.of(), why);
  }

  public ToolResult withText(String newText) {
    return new ToolResult(ok, summary, newText, images, explanation);
  }
}
