package dev.iagent.util;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;

/** Writes HTML as light Markdown, from a whole page or from one tag at a time. */
public final class HtmlText {
  private static final Set<String> SET_APART =
      Set.of("p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "blockquote");
  private static final Set<String> UNREAD =
      Set.of("script", "style", "template", "noscript", "svg", "iframe", "nav", "footer", "select");

  private final StringBuilder text = new StringBuilder();
  private final Deque<HtmlTable> tables = new ArrayDeque<>();
  private final Deque<Integer> cellStarts = new ArrayDeque<>();

  /** For each open list, its next number, or 0 if it has bullets. */
  private final Deque<Integer> lists = new ArrayDeque<>();

  /** Marks, such as a bullet, that wait for the first words after them. */
  private String marks = "";

  /** The line breaks that are due before the next words. */
  private int breaks;

  /** What a reader would read of a page, to well over {@code limit} characters. */
  public static String of(Document page, int limit) {
    Element main = page.selectFirst("main:not([hidden]), [role=main]:not([hidden])");
    var html = new HtmlText();
    (main != null && main.hasText() ? main : page.body())
        .filter(
            new NodeFilter() {
              @Override
              public FilterResult head(Node node, int depth) {
                return html.length() > 2 * limit ? FilterResult.STOP : html.read(node);
              }

              @Override
              public FilterResult tail(Node node, int depth) {
                if (node instanceof Element element) {
                  html.close(element);
                }
                return FilterResult.CONTINUE;
              }
            });
    String body = html.toString();
    return page.title().isEmpty() || body.isEmpty() ? body : page.title() + "\n\n" + body;
  }

  public void open(Element element) {
    String tag = element.normalName();
    separate(element);
    switch (tag) {
      case "h1", "h2", "h3", "h4", "h5", "h6" -> marks += "#".repeat(tag.charAt(1) - '0') + " ";
      case "ul", "ol" -> lists.push(tag.equals("ol") ? 1 : 0);
      case "li" -> marks = bullet();
      case "table" -> tables.push(new HtmlTable());
      case "td", "th" -> cellStarts.push(text.length());
      case "br" -> write("\n");
      case "img" -> write(element.attr("alt"));
      case "s", "del", "strike" -> marks += "~~";
      case "sup" -> marks += "^{";
      case "a" -> marks += isLink(element) ? "[" : "";
      default -> {}
    }
  }

  public void close(Element element) {
    switch (element.normalName()) {
      case "h1", "h2", "h3", "h4", "h5", "h6", "li" -> marks = "";
      case "ul", "ol" -> lists.poll();
      case "table" -> tables.poll();
      case "td", "th" -> closeCell(tables.element(), element);
      case "tr" -> {
        trimEnd();
        text.append(tables.element().endRow());
      }
      case "s", "del", "strike" -> closeMark("~~", "~~");
      case "sup" -> closeMark("^{", "}");
      case "a" -> {
        if (isLink(element)) {
          closeMark("[", "](" + element.absUrl("href") + ")");
        }
      }
      default -> {}
    }
    separate(element);
  }

  /** Starts what stands beside the text, such as a comment. */
  public void openAside(String label) {
    marks += " [" + label + ": ";
  }

  public void closeAside(String label) {
    closeMark(" [" + label + ": ", "] ");
  }

  /** Writes words as they are, line breaks included. */
  public void write(String words) {
    String[] lines = words.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      breaks = Math.max(breaks, Math.min(i, 1));
      if (!lines[i].isBlank()) {
        String line = marks.isEmpty() ? lines[i] : lines[i].stripLeading();
        startWords();
        text.append(line);
      } else if (breaks == 0 && !isAtGap()) {
        text.append(lines[i]);
      }
    }
  }

  public int length() {
    return text.length();
  }

  @Override
  public String toString() {
    return text.toString().strip();
  }

  private NodeFilter.FilterResult read(Node node) {
    if (node instanceof TextNode words) {
      write(breaks > 0 || isAtGap() ? words.text().stripLeading() : words.text());
    } else if (node instanceof Element element) {
      if (UNREAD.contains(element.normalName()) || element.hasAttr("hidden")) {
        return NodeFilter.FilterResult.SKIP_ENTIRELY;
      }
      if (element.nameIs("pre")) {
        trimEnd();
        text.append("\n\n```\n").append(element.wholeText().stripTrailing()).append("\n```");
        breaks = 2;
        return NodeFilter.FilterResult.SKIP_ENTIRELY;
      }
      open(element);
    }
    return NodeFilter.FilterResult.CONTINUE;
  }

  private void separate(Element element) {
    String tag = element.normalName();
    if (SET_APART.contains(tag) || (Set.of("ol", "ul").contains(tag) && lists.isEmpty())) {
      breaks = 2;
    } else if (element.isBlock()) {
      breaks = Math.max(breaks, 1);
    }
  }

  private void startWords() {
    if (breaks > 0) {
      trimEnd();
      text.append("\n".repeat(breaks));
    }
    text.append(marks);
    marks = "";
    breaks = 0;
  }

  /** A mark with nothing in it is never written. */
  private void closeMark(String opening, String closing) {
    if (marks.endsWith(opening)) {
      marks = marks.substring(0, marks.length() - opening.length());
    } else {
      boolean hadGap = isAtGap();
      trimEnd();
      text.append(closing).append(hadGap ? " " : "");
    }
  }

  /** Takes back what was written since the cell opened, and gives it to the table. */
  private void closeCell(HtmlTable table, Element cell) {
    int start = cellStarts.pop();
    table.add(cell, text.substring(start));
    text.setLength(start);
    breaks = 1;
  }

  private static boolean isLink(Element element) {
    return !element.attr("href").startsWith("#") && element.absUrl("href").startsWith("http");
  }

  private String bullet() {
    if (lists.isEmpty()) {
      return "- ";
    }
    int number = lists.pop();
    lists.push(number == 0 ? 0 : number + 1);
    return "  ".repeat(lists.size() - 1) + (number == 0 ? "- " : number + ". ");
  }

  private boolean isAtGap() {
    return text.isEmpty() || Character.isWhitespace(text.charAt(text.length() - 1));
  }

  private void trimEnd() {
    while (text.length() > (cellStarts.isEmpty() ? 0 : cellStarts.element()) && isAtGap()) {
      text.setLength(text.length() - 1);
    }
  }
}
