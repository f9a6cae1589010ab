package dev.iagent.workspace.documents;

import dev.iagent.util.Cancellation;
import dev.iagent.util.HtmlText;
import dev.iagent.util.IagentException;
import dev.iagent.workspace.tables.DataTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jsoup.nodes.Element;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/** Turns Tika's XHTML into text as it comes: a sheet's cells as CSV, and all else as Markdown. */
final class XhtmlText extends DefaultHandler {
  private static final int MAX_CHARACTERS = 10_000_000;
  private static final Pattern ESCAPE = Pattern.compile("_x(?!0000)(\\p{XDigit}{4})_");
  private static final Set<String> ASIDES =
      Set.of("Comment", "Footnote", "Endnote", "Notes", "Annotation", "Header", "Footer");

  private final DocumentKind kind;
  private final String name;
  private final Cancellation cancellation;
  private final Deque<Element> open = new ArrayDeque<>();
  private final StringBuilder text = new StringBuilder();
  private final List<String> row = new ArrayList<>();
  private final StringBuilder cell = new StringBuilder();
  private HtmlText markdown = new HtmlText();
  private String part = "";
  private int parts;
  private boolean isInBody;
  private boolean isInCell;
  private boolean hasWords;

  XhtmlText(DocumentKind kind, String name, Cancellation cancellation) {
    this.kind = kind;
    this.name = name;
    this.cancellation = cancellation;
  }

  @Override
  public void startElement(String uri, String tag, String qualified, Attributes attributes) {
    // A PDF has only lines, and Tika's paragraphs are a guess.
    var element = new Element(kind == DocumentKind.PDF && tag.equals("p") ? "div" : tag);
    for (int i = 0; i < attributes.getLength(); i++) {
      element.attr(attributes.getLocalName(i), attributes.getValue(i));
    }
    open.push(element);
    isInBody |= tag.equals("body");
    switch (element.className()) {
      case "page" -> startPart(kind == DocumentKind.PDF ? "Page" : "Sheet");
      case "sheet" -> startPart("Sheet");
      case "slide-content" -> startPart("Slide");
      default -> {}
    }
    if (tag.equals("img")) {
      // Where a picture has no description, Tika gives it a file's name.
      markdown.write(picture(element.attr("alt").replaceFirst("^image-?\\d+\\.\\w+$", "")));
    } else if (element.hasClass("embedded") && !element.id().contains("thumbnail")) {
      markdown.write("[Embedded file]");
    } else if (part.equals("Sheet") && (tag.equals("h1") || tag.equals("td") || tag.equals("br"))) {
      isInCell = !tag.equals("br"); // A cell's comment follows a break.
    } else {
      markdown.open(element);
      aside(element).ifPresent(markdown::openAside);
    }
  }

  @Override
  public void endElement(String uri, String tag, String qualified) {
    Element element = open.pop();
    if (part.equals("Sheet") && (tag.equals("h1") || tag.equals("td") || tag.equals("tr"))) {
      endInSheet(tag);
    } else {
      aside(element).ifPresent(markdown::closeAside);
      markdown.close(element);
    }
  }

  @Override
  public void characters(char[] characters, int start, int length) {
    cancellation.throwIfCancelled();
    if (text.length() + markdown.length() + cell.length() > MAX_CHARACTERS) {
      throw new TooLargeException(name);
    }
    var words = new String(characters, start, length);
    if (isInCell) {
      cell.append(words);
    } else if (isInBody) {
      hasWords |= !words.isBlank();
      markdown.write(words);
    }
  }

  @Override
  public void ignorableWhitespace(char[] characters, int start, int length) {
    if (kind == DocumentKind.PDF && characters[start] == '\n') {
      markdown.write("\n");
    }
  }

  /** The whole text, after a line for each note, since a reader may get only the start. */
  String headedBy(Collection<Note> notes) {
    if (kind == DocumentKind.PDF && !hasWords) {
      throw new IagentException(
          "{0} is a PDF with no text in it, so it is probably a scan.",
          "Run OCR on it, or save its pages as images.", name);
    }
    endPart();
    text.insert(0, notes.stream().map(note -> note.line() + "\n").collect(Collectors.joining()));
    return text.toString().replace("\0", " of " + parts);
  }

  static String picture(String about) {
    return about.isBlank() ? "[Picture]" : "[Picture: " + StringUtils.normalizeSpace(about) + "]";
  }

  private static Optional<String> aside(Element element) {
    String label = StringUtils.capitalize(element.className().replace("slide-", ""));
    return Optional.of(label).filter(ASIDES::contains);
  }

  private void endInSheet(String tag) {
    switch (tag) {
      case "h1" -> text.append("[Sheet ").append(cell).append("]\n");
      case "td" -> row.add(unescaped(cell.toString()).replaceAll("\r\n?", "\n"));
      default -> {
        String line = StringUtils.stripEnd(DataTable.line(row), ",");
        text.append(line.isEmpty() ? "" : line + "\n");
        row.clear();
      }
    }
    cell.setLength(0);
    isInCell = false;
    markdown.write("\n");
  }

  /** Excel writes a character that XML would lose as its code, such as _x000D_. */
  private String unescaped(String words) {
    Function<MatchResult, String> character =
        code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16)));
    return kind == DocumentKind.OFFICE ? ESCAPE.matcher(words).replaceAll(character) : words;
  }

  private void startPart(String next) {
    endPart();
    part = next;
    // NUL, which XML cannot hold, stands for the number of parts until that is known.
    text.append(next.equals("Sheet") ? "" : "[" + next + " " + ++parts + "\0]\n");
  }

  private void endPart() {
    String words = markdown.toString().replace("~~~~", ""); // Where two struck-out runs meet.
    markdown = new HtmlText();
    if (!words.isEmpty()) {
      words = part.equals("Sheet") ? DataTable.NOTES + "\n" + unescaped(words) : words;
      text.append(kind == DocumentKind.PDF ? Typesetting.undo(words).strip() : words).append('\n');
    }
  }
}
