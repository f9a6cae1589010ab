package dev.iagent.tool.knowledge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.tool.knowledge.Sections.Cutter;
import dev.iagent.util.Cancellation;
import dev.iagent.util.HtmlText;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.TextFile;
import dev.iagent.workspace.documents.Documents;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jsoup.Jsoup;

/** Turns a file of any known kind into passages. */
record DocumentReader(Secrets secrets, Cancellation cancellation) {
  private static final int MAX_BYTES = 10_000_000;
  // Most of a notebook is pictures, which are not indexed.
  private static final int MAX_NOTEBOOK_BYTES = 50_000_000;
  private static final Set<String> KNOWN =
      Set.of(
          ("txt text rst adoc tex csv tsv md markdown html htm pdf ipynb doc docx odt xls xlsx xlsm "
                  + "ppt pptx odp py java js ts c h cpp go rs r sql sh json jsonl yaml yml toml xml")
              .split(" "));
  private static final Pattern PART =
      Pattern.compile("(?m)^\\[(Page|Slide|Sheet) (.*?)(?: of \\d+)?]$");

  static boolean knows(Source file) {
    return KNOWN.contains(file.extension());
  }

  /** Changes when a kind of file gives other text than before, so that it is read anew. */
  static String edition(Source file) {
    return file.extension().matches("pdf|docx|pptx|xls[xm]?|html?|txt|[ct]sv") ? " 2" : "";
  }

  /**
   * If the file's encoding had to be guessed, {@code warnings} is told, and each passage says so.
   */
  List<Passage> read(Source file, Consumer<Text> warnings) {
    TextFile found = TextFile.find(file.path(), file.name());
    if (found.isAssumed()) {
      warnings.accept(found.guess().then(TextFile.ADVICE));
    }
    String assumed = found.isAssumed() ? "\n[Encoding assumed: " + found.charset() + "]" : "";
    List<Passage> passages = new ArrayList<>();
    for (Passage section : sections(found, file.extension())) {
      // Masked first, since a cut could split a key.
      String heading = secrets.mask(section.heading());
      for (String piece : Cutter.cut(secrets.mask(section.text()))) {
        if (!piece.isBlank()) {
          passages.add(new Passage(section.place(), heading, piece.strip() + assumed));
        }
      }
    }
    if (passages.isEmpty()) {
      throw new IagentException("{0} has no text.", "", file.name());
    }
    return passages;
  }

  private List<Passage> sections(TextFile file, String extension) {
    if (extension.equals("pdf") && file.document() == null) {
      throw new IagentException("{0} is not a PDF.", "Download or export it again.", file.name());
    }
    String text =
        file.whole(extension.equals("ipynb") ? MAX_NOTEBOOK_BYTES : MAX_BYTES, cancellation);
    if (file.document() != null) {
      // Notes stand before the first part, and are indexed with it.
      String notes =
          text.lines()
              .limit(Documents.notes(text).size())
              .map(line -> line + "\n")
              .collect(Collectors.joining());
      String body = text.substring(notes.length());
      return PART.matcher(body).lookingAt() ? parts(body, notes) : new Sections().of(text, "");
    }
    return switch (extension) {
      case "md", "markdown" -> new Sections().of(text, "");
      case "html", "htm" -> new Sections().of(HtmlText.of(Jsoup.parse(text), MAX_BYTES), "");
      case "ipynb" -> cells(text, file.name());
      default -> byLine(secrets.mask(text));
    };
  }

  private static List<Passage> byLine(String text) {
    List<Passage> passages = new ArrayList<>();
    long line = 1;
    for (String piece : Cutter.cut(text)) {
      long blankLines = breaks(piece) - breaks(piece.stripLeading());
      passages.add(new Passage("line " + (line + blankLines), "", piece));
      line += breaks(piece);
    }
    return passages;
  }

  private static long breaks(String text) {
    return text.chars().filter(c -> c == '\n').count();
  }

  /** Pages, slides or sheets. */
  private static List<Passage> parts(String text, String notes) {
    List<MatchResult> marks = PART.matcher(text).results().toList();
    List<Passage> pages = new ArrayList<>();
    for (int i = 0; i < marks.size(); i++) {
      int end = i + 1 < marks.size() ? marks.get(i + 1).start() : text.length();
      pages.add(
          new Passage(
              marks.get(i).group(1).toLowerCase(Locale.ROOT) + " " + marks.get(i).group(2),
              "",
              text.substring(marks.get(i).end(), end) + (i == 0 ? notes : "")));
    }
    return pages;
  }

  private static List<Passage> cells(String json, String name) {
    JsonNode cells = Json.parseOrMissing(json).path("cells");
    if (!cells.isArray()) {
      throw new IagentException(
          "{0} is not a valid notebook.", "Open it in Jupyter and save it again.", name);
    }
    var sections = new Sections();
    List<Passage> passages = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      JsonNode source = cells.get(i).path("source");
      String text =
          source.isArray()
              ? source.valueStream().map(JsonNode::asText).collect(Collectors.joining())
              : source.asText();
      String place = "cell " + (i + 1);
      boolean isMarkdown = cells.get(i).path("cell_type").asText().equals("markdown");
      passages.addAll(isMarkdown ? sections.of(text, place) : List.of(sections.under(place, text)));
    }
    return passages;
  }
}
