package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Outputs that are not part of a trace: confirmations, help, settings and history. */
public final class Views {
  private static final int MAX_HEADING = 160;
  private static final int SURELY_VISIBLE = 60;

  private Views() {}

  /** A quiet confirmation, in which `backticks` mark code. */
  public static Output message(String text) {
    return Layout.remark(text).output();
  }

  /** A sentence that the reader should not miss, in which `backticks` mark code. */
  public static Output warning(String text) {
    return Layout.notice(text).output();
  }

  public static Output markdown(String text, Viewer viewer) {
    return Markdown.draw(text, viewer).output();
  }

  /** Coloured source, with line numbers. */
  public static Output code(String text, String fileNameOrLanguage, Viewer viewer) {
    return Listing.draw(text, fileNameOrLanguage, viewer).inside(Style.CODE_BLOCK).output();
  }

  /** All of a text, exactly, in a box that scrolls. */
  public static Output verbatim(String text) {
    return Block.of(Style.TEXT.style("max-height:36em;overflow:auto"), text)
        .inside(Style.CODE_BLOCK)
        .output();
  }

  /** An output that no longer counts: faint, and set in. */
  public static Output faded(Output output) {
    return new Output(
        "<div style=\"opacity:.6;margin-left:2em\">" + output.html() + "</div>",
        Plain.indent(output.text()));
  }

  /** Labels beside their values, in the map's order, under a title unless that is empty. */
  public static Output facts(String title, Map<String, String> rows) {
    int width = rows.keySet().stream().mapToInt(Plain::width).max().orElse(0);
    var lines = new ArrayList<Block>();
    lines.add(
        title.isEmpty() ? Block.NONE : Block.of(Style.BOLD, title).inside(Style.LINE_OF_TEXT));
    rows.forEach((label, value) -> lines.add(fact(label, value, width)));
    return Block.stack(lines).output();
  }

  /** Several outputs as one. */
  public static Output stack(List<Output> outputs) {
    return new Output(
        outputs.stream().map(Output::html).collect(joining()),
        outputs.stream().map(Output::text).collect(joining("\n")));
  }

  /** One turn, folded under its title and its prompt. */
  public static Output conversation(String title, List<Message> messages, Viewer viewer) {
    String prompt =
        !messages.isEmpty() && messages.get(0) instanceof Message.User user ? user.prompt() : "";
    String gist = Plain.oneLine(prompt, MAX_HEADING);
    boolean promptFits = gist.equals(prompt) && Plain.width(prompt) <= SURELY_VISIBLE;
    List<Block> body =
        messages.stream()
            .skip(promptFits && !prompt.isEmpty() ? 1 : 0)
            .map(message -> entry(message, viewer))
            .toList();
    long calls = messages.stream().filter(Message.Result.class::isInstance).count();
    return Layout.panel(
            new Block(Html.of(Style.TURN.of(title), gist), title + "  " + gist),
            calls == 0 ? Block.NONE : Block.of(Style.QUIET, viewer.say("{#0} call(s)", calls)),
            false,
            Block.stack(body).inside(Style.INSET))
        .output();
  }

  private static Block fact(String label, String value, int width) {
    return new Block(
        Style.FACT.of(
            Style.factLabel(width).of(label), Style.FACT_VALUE.of(Layout.withCode(value))),
        Plain.pad(label, width + 2, false) + value.replace("\n", "\n" + " ".repeat(width + 2)));
  }

  private static Block entry(Message message, Viewer viewer) {
    if (message instanceof Message.Assistant said) {
      return said.calls().isEmpty()
          ? Markdown.answer(said.text(), viewer)
          : Markdown.draw(said.text(), viewer);
    }
    if (message instanceof Message.Result result) {
      return CallCard.of(result, viewer);
    }
    var user = (Message.User) message;
    return user.isAside() && user.attachments().get(0) instanceof Part.Text aside
        ? Layout.notice(aside.text())
        : Block.of(Style.LINE_OF_TEXT, user.prompt());
  }
}
