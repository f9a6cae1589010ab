package dev.iagent.tool.interpreters.jshell;

import java.awt.image.RenderedImage;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.jspecify.annotations.Nullable;

/** The forms in which Jupyter can show a value, by MIME type. */
record Rendering(Map<String, @Nullable Object> forms) {
  private static final String PLAIN = "text/plain";
  private static final int MAX_ROWS = 200;

  /** With no types, the value's own kind decides. */
  static Rendering of(@Nullable Object value, String... types) {
    if (value instanceof Rendering ready) {
      return ready;
    }
    var forms = new LinkedHashMap<String, @Nullable Object>();
    try {
      for (String type : types) {
        forms.put(type, as(type, value));
      }
      if (value instanceof RenderedImage image) {
        forms.put(PLAIN, "[picture, " + image.getWidth() + " × " + image.getHeight() + "]");
        if (types.length == 0) {
          forms.put("image/png", as("image/png", image));
        }
      } else if (types.length == 0 && value instanceof Collection<?> rows && isTable(rows)) {
        forms.put("text/html", table(rows));
        forms.put(PLAIN, rows.stream().limit(MAX_ROWS).toList() + leftOut(rows));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    boolean isBinary = Stream.of(types).anyMatch(Rendering::isBinary);
    forms.computeIfAbsent(PLAIN, any -> isBinary ? "[" + types[0] + "]" : text(value));
    return new Rendering(forms);
  }

  @Override
  public String toString() {
    return String.valueOf(forms.get(PLAIN));
  }

  private static @Nullable Object as(String type, @Nullable Object value) throws IOException {
    if (!type.matches("[\\w.+-]+/[\\w.+-]+")) {
      throw new IllegalArgumentException(
          "'" + type + "' is not a MIME type, such as text/html or text/markdown.");
    }
    Object content = value instanceof File file ? file.toPath() : value;
    if (content instanceof Path file && !type.equals(PLAIN)) {
      content = isBinary(type) ? Files.readAllBytes(file) : Files.readString(file);
    } else if (content instanceof RenderedImage image && isBinary(type)) {
      content = encode(image, type.substring(type.indexOf('/') + 1));
    }
    if (type.endsWith("json")) {
      return content instanceof String json ? JsonReader.read(json) : content;
    }
    return isBinary(type) ? JsonWriter.asText(content) : text(content);
  }

  private static boolean isBinary(String type) {
    return type.equals("application/pdf") || (type.startsWith("image/") && !type.endsWith("xml"));
  }

  private static byte[] encode(RenderedImage image, String format) throws IOException {
    var bytes = new ByteArrayOutputStream();
    if (!ImageIO.write(image, format, bytes)) {
      throw new IllegalArgumentException("Java cannot write this picture as " + format + ".");
    }
    return bytes.toByteArray();
  }

  private static String text(@Nullable Object value) {
    String inBrackets = Arrays.deepToString(new Object[] {value});
    return inBrackets.substring(1, inBrackets.length() - 1);
  }

  private static boolean isTable(Collection<?> rows) {
    return rows.stream().allMatch(Record.class::isInstance)
        && rows.stream().map(Object::getClass).distinct().count() == 1;
  }

  private static String table(Collection<?> rows) {
    return "<table><thead>"
        + row("th", Property.valuesOf(rows.iterator().next()).keySet())
        + "</thead><tbody>"
        + rows.stream()
            .limit(MAX_ROWS)
            .map(each -> row("td", Property.valuesOf(each).values()))
            .collect(Collectors.joining())
        + "</tbody></table>"
        + leftOut(rows);
  }

  private static String leftOut(Collection<?> rows) {
    return rows.size() > MAX_ROWS ? " … " + MAX_ROWS + " of " + rows.size() + " rows" : "";
  }

  private static String row(String tag, Collection<?> cells) {
    return cells.stream()
        .map(cell -> text(cell).replace("&", "&amp;").replace("<", "&lt;"))
        .map(cell -> "<" + tag + ">" + cell + "</" + tag + ">")
        // Else Jupyter would typeset what stands between two prices as a formula.
        .collect(Collectors.joining("", "<tr class=\"tex2jax_ignore mathjax_ignore\">", "</tr>"));
  }
}
