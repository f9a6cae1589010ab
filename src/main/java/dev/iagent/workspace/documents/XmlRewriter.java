package dev.iagent.workspace.documents;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import java.io.Writer;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Entities;
import org.jsoup.parser.Parser;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Copies Office's XML as a stream. Only one unit, such as a paragraph or a row, is held as a tree
 * at a time. Each element of it is mended as it ends, so inner ones come first.
 */
final class XmlRewriter extends DefaultHandler {
  // Strict Open XML says the same things under other addresses.
  private static final String STRICT = "http://purl.oclc.org/ooxml/";

  private final Set<String> units;
  private final Consumer<Element> mend;
  private final Writer out;
  private final Cancellation cancellation;
  private final Document held = Jsoup.parse("", Parser.xmlParser());
  private Element current = held;

  XmlRewriter(Set<String> units, Consumer<Element> mend, Writer out, Cancellation cancellation) {
    this.units = units;
    this.mend = mend;
    this.out = out;
    this.cancellation = cancellation;
  }

  @Override
  public void startElement(String uri, String name, String tag, Attributes attributes) {
    cancellation.throwIfCancelled();
    if (isHolding() || units.contains(name)) {
      current = current.appendElement(tag);
      for (int i = 0; i < attributes.getLength(); i++) {
        current.attr(attributes.getQName(i), usual(attributes.getValue(i)));
      }
    } else {
      write("<" + tag);
      for (int i = 0; i < attributes.getLength(); i++) {
        String value = Entities.escape(usual(attributes.getValue(i)), held.outputSettings());
        write(" " + attributes.getQName(i) + "='" + value + "'");
      }
      write(">");
    }
  }

  @Override
  public void characters(char[] characters, int start, int length) {
    var text = new String(characters, start, length);
    if (isHolding()) {
      current.appendText(text);
    } else {
      write(Entities.escape(text, held.outputSettings()));
    }
  }

  @Override
  public void endElement(String uri, String name, String tag) {
    if (!isHolding()) {
      write("</" + tag + ">");
      return;
    }
    Element ended = current;
    current = Objects.requireNonNull(ended.parent());
    mend.accept(ended);
    if (!isHolding()) {
      write(held.html());
      held.empty();
    }
  }

  private boolean isHolding() {
    return !current.equals(held);
  }

  private static String usual(String value) {
    return value.startsWith(STRICT)
        ? value.replaceFirst(STRICT + "(\\w+)/", "http://schemas.openxmlformats.org/$1/2006/")
        : value;
  }

  private void write(String xml) {
    Io.run(Text.of("write a temporary file"), () -> out.write(xml));
  }
}
