package dev.iagent.cell.render;

import dev.iagent.agent.Part;
import dev.iagent.cell.render.Html.Tag;
import dev.iagent.util.Template;
import java.util.ArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shapes that outputs are put together from. */
final class Layout {
  private static final Pattern BACKTICKS = Pattern.compile("`([^`\\n]+)`");
  private static final Pattern IMAGE_TYPE = Pattern.compile("image/(png|jpeg|gif|webp|svg\\+xml)");
  private static final int MAX_IMAGE_BYTES = 2_000_000;

  private Layout() {}

  /** A band of a trace: a label at the left, and a body. */
  static Block row(Block label, Block body) {
    return new Block(
        Style.ROW.of(Style.ROW_LABEL.of(label.html()), Style.ROW_BODY.of(body.html())),
        (label.text() + "\n" + Plain.indent(body.text())).stripTrailing());
  }

  static Block row(String label, Block body) {
    return row(Block.of(Style.BOLD, label), body);
  }

  /** One line: a title that gives way when room is short, then facts at the right. */
  static Html titleBar(Html title, Html facts) {
    return Style.TITLE_BAR.of(Style.TITLE.of(title), facts);
  }

  static Html fold(Tag details, boolean open, Html summary, Html body) {
    return (open ? details.with("open", "") : details).of(summary, body);
  }

  /** A faded line that unfolds. */
  static Html aside(String title, Html facts, boolean open, Html body) {
    Html summary = Style.QUIET_SUMMARY.of(titleBar(Style.ONE_LINE.of(title), facts));
    return fold(Style.DETAILS, open, summary, Style.UNFOLDED.of(body));
  }

  /** A framed body under a title, or the title alone if there is no body. */
  static Block panel(Block title, Block facts, boolean open, Block body) {
    String heading = (title.text() + "  " + facts.text()).strip();
    if (body.isEmpty()) {
      return new Block(Style.BARE_PANEL.of(Style.TITLE.of(title.html()), facts.html()), heading);
    }
    Html summary = Style.PANEL_SUMMARY.of(titleBar(title.html(), facts.html()));
    return new Block(
        fold(Style.PANEL, open, summary, Style.CARD_BODY.of(body.html())),
        heading + "\n" + Plain.indent(body.text()));
  }

  static Block badge(Accent accent, String text) {
    return new Block(Style.badge(accent).of(text), "[" + text + "]");
  }

  static Block remark(String text) {
    return new Block(Style.MESSAGE.of(withCode(text)), text);
  }

  static Block notice(String text) {
    return new Block(Style.NOTICE.of(Accent.AMBER.bold().of("! "), withCode(text)), "! " + text);
  }

  /** Says how much was left out, if anything was. */
  static Block more(long count, @Template String template, Viewer viewer) {
    return count <= 0
        ? Block.NONE
        : Block.of(Style.QUIET, viewer.say(template, count)).inside(Style.INSET);
  }

  /** Text in which `backticks` mark code and nothing else has a meaning. */
  static Html withCode(String text) {
    var parts = new ArrayList<Object>();
    Matcher code = BACKTICKS.matcher(text);
    int done = 0;
    while (code.find()) {
      parts.add(text.substring(done, code.start()));
      parts.add(Style.CODE.of(code.group(1)));
      done = code.end();
    }
    return Html.of(parts, text.substring(done));
  }

  static Block image(Part.Image image) {
    long bytes = image.base64().length() * 3L / 4;
    String description = "[" + image.mediaType() + ", " + Formats.size(bytes) + "]";
    if (bytes > MAX_IMAGE_BYTES || !IMAGE_TYPE.matcher(image.mediaType()).matches()) {
      return Block.of(Style.QUIET, description).inside(Style.INSET);
    }
    String source = "data:" + image.mediaType() + ";base64," + image.base64();
    Html picture = Style.IMAGE.with("alt", description).with("src", source).alone();
    return new Block(Style.INSET.of(picture), description);
  }
}
