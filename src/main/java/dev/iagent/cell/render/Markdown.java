package dev.iagent.cell.render;

import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.BulletList;
import org.commonmark.node.Code;
import org.commonmark.node.CustomNode;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;
import org.commonmark.parser.beta.InlineContentParser;
import org.commonmark.parser.beta.InlineContentParserFactory;
import org.commonmark.parser.beta.InlineParserState;
import org.commonmark.parser.beta.ParsedInline;
import org.commonmark.parser.beta.Position;
import org.commonmark.parser.beta.Scanner;
import org.commonmark.renderer.text.TextContentRenderer;
import org.jspecify.annotations.Nullable;

/** Draws Markdown that nobody has vetted: raw HTML stays text, and nothing remote is loaded. */
final class Markdown {
  private static final int MAX_LENGTH = 200_000;
  private static final int MAX_NESTING = 40;
  private static final int MAX_CELLS = 10_000;
  private static final Pattern UNDER_HEADER = Pattern.compile("(?=.*\\|)[-|:>\\s]++");
  private static final Pattern DASHES = Pattern.compile("-++");
  private static final Pattern SAFE_LINK = Pattern.compile("(?i)https?://|mailto:");
  // CommonMark needs a space beside "**注意：**先", which Chinese never has. An invisible letter does
  // as well.
  private static final Pattern STARS_AT_PUNCTUATION =
      Pattern.compile(
          "(?<=[\\p{P}&&[^*]])(?=\\*++\\p{IsHan})|(?<=[\\p{P}&&\\P{ASCII}])(?=\\*++[\\p{L}\\p{N}])|(?<=\\p{IsHan}\\*{1,3})(?=[\\p{P}&&[^*]])");
  private static final String JOINER = "\u2060";
  private static final Parser WITHOUT_TABLES = parser().build();
  private static final Parser PROSE = withTables().build();
  private static final Parser WITH_MATHS =
      withTables().customInlineContentParserFactory(new Formula.Finder()).build();
  private static final TextContentRenderer WORDS =
      TextContentRenderer.builder().extensions(List.of(TablesExtension.create())).build();

  // The nodes that only put a tag around their children.
  private static final Map<Class<?>, Html.Tag> TAGS =
      Map.of(
          Paragraph.class,
          Style.PARAGRAPH,
          Emphasis.class,
          Html.tag("i"),
          StrongEmphasis.class,
          Style.BOLD,
          ThematicBreak.class,
          Style.RULE,
          BlockQuote.class,
          Style.QUOTE,
          BulletList.class,
          Style.BULLETS,
          ListItem.class,
          Html.tag("li"),
          TableRow.class,
          Style.TABLE_ROW);

  private Markdown() {}

  static Block draw(String text, Viewer viewer) {
    return draw(text, PROSE, viewer);
  }

  private static Block draw(String text, Parser parser, Viewer viewer) {
    String shown = Texts.cutMiddle(text, MAX_LENGTH);
    if (tableCells(shown) > MAX_CELLS) {
      return Block.stack(
          Block.of(
              Style.QUIET, viewer.say("Shown as text, since its tables are too large to draw.")),
          new Block(children(WITHOUT_TABLES.parse(shown)), shown.strip()));
    }
    return new Block(
        children(parser.parse(STARS_AT_PUNCTUATION.matcher(shown).replaceAll(JOINER)))
            .without(JOINER),
        shown.strip());
  }

  /** An upper bound. A short row is filled out, so a small text can stand for millions of cells. */
  private static long tableCells(String text) {
    long cells = 0;
    long columns = 0;
    for (String line : text.lines().toList()) {
      if (line.isBlank()) {
        columns = 0;
      } else if (UNDER_HEADER.matcher(line).matches()) {
        columns = Math.max(columns, DASHES.matcher(line).results().count());
      }
      cells += columns;
    }
    return cells;
  }

  static Block answer(String text, Viewer viewer) {
    return draw(text, WITH_MATHS, viewer).inside(Style.ANSWER);
  }

  /** How a text begins, on one line and without its marks. */
  static String gist(String text, int length) {
    Node start = PROSE.parse(Texts.cutEnd(text, 10 * length));
    return Plain.oneLine(WORDS.render(start), length);
  }

  private static Parser.Builder parser() {
    return Parser.builder().maxOpenBlockParsers(MAX_NESTING).maxInlineNesting(MAX_NESTING);
  }

  private static Parser.Builder withTables() {
    return parser().extensions(List.of(TablesExtension.create()));
  }

  private static Html children(Node parent) {
    List<Html> parts = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      parts.add(child instanceof org.commonmark.node.Block ? block(child) : inline(child));
    }
    return Html.of(parts);
  }

  private static Html block(Node node) {
    if (node instanceof Heading heading) {
      // Real headings would enter the notebook's table of contents.
      return Style.heading(heading.getLevel()).of(children(heading));
    } else if (node instanceof OrderedList list) {
      String start = Objects.toString(list.getMarkerStartNumber(), "1");
      return Style.NUMBERED.with("start", start).of(children(list));
    } else if (node instanceof FencedCodeBlock code) {
      String language = Objects.toString(code.getInfo(), "").replaceFirst("\\s.*", "");
      return Style.CODE_BLOCK.of(Style.TEXT.of(Syntax.colour(code.getLiteral(), language)));
    } else if (node instanceof IndentedCodeBlock code) {
      return Style.CODE_BLOCK.of(Style.TEXT.of(code.getLiteral()));
    } else if (node instanceof HtmlBlock raw) {
      return Style.LINE_OF_TEXT.of(raw.getLiteral());
    }
    return node instanceof TableBlock
        ? Style.SCROLLER.of(Style.TABLE.of(children(node)))
        : tagged(node);
  }

  private static Html inline(Node node) {
    if (node instanceof Text text) {
      return Html.of(text.getLiteral());
    } else if (node instanceof HtmlInline raw) {
      return Html.of(raw.getLiteral());
    } else if (node instanceof Code code) {
      return Style.CODE.of(code.getLiteral());
    } else if (node instanceof Link link) {
      return link(link, link.getDestination());
    } else if (node instanceof Image image) {
      return link(image, image.getDestination());
    } else if (node instanceof Formula formula) {
      return formula.html();
    } else if (node instanceof TableCell cell) {
      String alignment = Objects.toString(cell.getAlignment(), "left").toLowerCase(Locale.ROOT);
      return Style.cell(cell.isHeader(), alignment).of(children(cell));
    }
    // Models mean their line breaks, as in a poem or an address.
    return node instanceof SoftLineBreak || node instanceof HardLineBreak
        ? Html.LINE_BREAK
        : tagged(node);
  }

  private static Html tagged(Node node) {
    Html.Tag tag = TAGS.get(node.getClass());
    return tag == null ? children(node) : tag.of(children(node));
  }

  private static Html link(Node link, String address) {
    Html label = link.getFirstChild() == null ? Html.of(address) : children(link);
    return SAFE_LINK.matcher(address).lookingAt()
        ? Html.tag("a").with("href", address).of(label)
        : label;
  }

  /**
   * TeX in Markdown, kept whole for MathJax. A $ is often a price, so it counts only where no space
   * is inside the pair, and no word follows.
   */
  static final class Formula extends CustomNode {
    private static final int MAX_LENGTH = 2_000;
    // These make links, load code or set CSS, none of which a model's text may do.
    private static final Pattern BEYOND_MATHS =
        Pattern.compile("\\\\(href|require|style|class|cssId|bbox|mmlToken)");

    private final String source;

    private Formula(String source) {
      this.source = source;
    }

    Html html() {
      return BEYOND_MATHS.matcher(source).find() ? Html.of(source) : Style.FORMULA.of(source);
    }

    /** Finds formulas before Markdown can take their backslashes and underscores for its own. */
    static final class Finder implements InlineContentParserFactory {
      @Override
      public Set<Character> getTriggerCharacters() {
        return Set.of('$', '\\');
      }

      @Override
      public InlineContentParser create() {
        return Finder::parse;
      }

      private static @Nullable ParsedInline parse(InlineParserState state) {
        Scanner scanner = state.scanner();
        Position start = scanner.position();
        if (scanner.next('$') && scanner.peek() != '$') {
          return betweenDollars(scanner);
        }
        scanner.setPosition(start);
        String closer = scanner.next("$$") ? "$$" : scanner.next("\\(") ? "\\)" : null;
        for (int n = 0; closer != null && n < MAX_LENGTH && scanner.hasNext(); n++) {
          if (scanner.next(closer)) {
            Position end = scanner.position();
            return ParsedInline.of(new Formula(scanner.getSource(start, end).getContent()), end);
          }
          scanner.next();
        }
        return ParsedInline.none();
      }

      private static @Nullable ParsedInline betweenDollars(Scanner scanner) {
        Position start = scanner.position();
        int length = scanner.find('$');
        if (length < 1 || length > MAX_LENGTH) {
          return ParsedInline.none();
        }
        String tex = scanner.getSource(start, scanner.position()).getContent();
        scanner.next();
        boolean isMaths =
            tex.matches("\\S(.*\\S)?")
                && !tex.matches(".*(`|[/,:-]$).*|\\d[^\\\\]*\\p{IsHan}.*")
                && !String.valueOf(scanner.peek()).matches("[\\w{(]");
        return isMaths
            ? ParsedInline.of(new Formula("\\(" + tex + "\\)"), scanner.position())
            : ParsedInline.none();
      }
    }
  }
}
