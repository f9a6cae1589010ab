package dev.iagent.cell.render;

import java.util.Arrays;
import java.util.List;
import org.owasp.encoder.Encode;

/**
 * Markup that is safe by construction: only a {@link Tag} makes an element, and all else is text.
 */
final class Html {
  static final Html NONE = new Html("");
  static final Html LINE_BREAK = new Html("<br>");

  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /** Joins children, each of them {@code Html}, a list of children, or a value to show as text. */
  static Html of(Object... children) {
    var markup = new StringBuilder();
    append(markup, Arrays.asList(children));
    return new Html(markup.toString());
  }

  static Tag tag(String name) {
    return new Tag(name, "", "");
  }

  Html without(String invisible) {
    return new Html(markup.replace(invisible, ""));
  }

  String markup() {
    return markup;
  }

  private static void append(StringBuilder markup, Object child) {
    if (child instanceof Html html) {
      markup.append(html.markup);
    } else if (child instanceof List<?> children) {
      for (Object each : children) {
        append(markup, each);
      }
    } else {
      markup.append(Encode.forHtmlContent(Plain.printable(child.toString())));
    }
  }

  /** An element that has yet to be given its children. Immutable, so that it can be a constant. */
  static final class Tag {
    private final String name;
    private final String attributes;
    private final String css;
    private final String start;

    private Tag(String name, String attributes, String css) {
      this.name = name;
      this.attributes = attributes;
      this.css = css;
      this.start = "<" + name + attributes + (css.isEmpty() ? "" : attribute("style", css)) + ">";
    }

    Tag with(String attribute, String value) {
      return new Tag(name, attributes + attribute(attribute, value), css);
    }

    Tag style(String moreCss) {
      return new Tag(name, attributes, css.isEmpty() ? moreCss : css + ";" + moreCss);
    }

    Html of(Object... children) {
      var markup = new StringBuilder(start);
      append(markup, Arrays.asList(children));
      return new Html(markup.append("</").append(name).append('>').toString());
    }

    /** For an element that has no end tag, such as an image. */
    Html alone() {
      return new Html(start);
    }

    private static String attribute(String name, String value) {
      return " " + name + "=\"" + Encode.forHtmlAttribute(value) + "\"";
    }
  }
}
