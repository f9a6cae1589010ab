package dev.iagent.workspace.documents;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jsoup.nodes.Element;

/** Finds Office's elements by name, whatever their prefix. */
final class Xml {
  private Xml() {}

  static String name(Element element) {
    return element.tag().localName();
  }

  static Stream<Element> children(Element parent, String name) {
    return parent.children().stream().filter(child -> name(child).equals(name));
  }

  static Optional<Element> find(Element from, String... path) {
    Element found = from;
    for (int i = 0; i < path.length && found != null; i++) {
      found = found.firstElementChild();
      while (found != null && !name(found).equals(path[i])) {
        found = found.nextElementSibling();
      }
    }
    return Optional.ofNullable(found);
  }

  static String text(Element from, String... path) {
    return find(from, path).map(Element::text).orElse("");
  }

  /** 0 for what is no number. */
  static int number(String value) {
    return value.isEmpty() ? 0 : (int) NumberUtils.toDouble(StringUtils.stripEnd(value, "%pt"));
  }

  /** The {@code val} of the element at a path. */
  static Optional<String> value(Element from, String... path) {
    return find(from, path)
        .map(found -> found.attr(found.hasAttr("val") ? "val" : found.tag().prefix() + ":val"));
  }
}
