package dev.iagent.workspace;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.documents.DocumentKind;
import dev.iagent.workspace.documents.Documents;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one reader of the files that users have: text in any usual encoding, PDFs and Office files.
 *
 * @param name what to call it, such as its path from the workspace
 * @param charset any decodes a byte order mark as U+FEFF
 * @param isAssumed whether the charset is a guess
 * @param document its kind, if it is not plain text
 */
public record TextFile(
    Path path,
    String name,
    long size,
    Charset charset,
    boolean isAssumed,
    boolean hasNul,
    @Nullable DocumentKind document) {
  public static final Text ADVICE =
      Text.of(
          "If the text looks wrong, give read_file another with `encoding=`, or save the file as UTF-8.");
  private static final int START = 8_192;

  /** A file of the workspace. */
  public static TextFile find(Workspace workspace, String typed) {
    Path path = workspace.resolve(typed);
    return find(path, workspace.relative(path));
  }

  /** Refuses a folder, a pipe or a device without opening it, since that could wait for ever. */
  public static TextFile find(Path path, String name) {
    try {
      var attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        throw new IagentException("{0} is a folder.", "Name a file; ls lists them.", name);
      }
      if (!attributes.isRegularFile()) {
        throw new IagentException(
            "{0} is a pipe, a socket or a device.", "Name a regular file.", name);
      }
      return at(path, name);
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("read {0}", name), e);
    }
  }

  /** For a path that is known to be a regular file. */
  public static TextFile at(Path path, String name) throws IOException {
    long size = Files.size(path);
    byte[] start;
    try (InputStream in = Files.newInputStream(path)) {
      start = in.readNBytes(START);
    }
    DocumentKind document = Documents.kindOf(path, start).orElse(null);
    Optional<Charset> marked = Encodings.marked(start);
    var text = new String(start, marked.orElse(StandardCharsets.UTF_8));
    boolean hasNul = text.contains("\0");
    boolean isAllSound = start.length < START && !text.contains("\uFFFD");
    Optional<Charset> guessed =
        document != null || hasNul || marked.isPresent() || isAllSound
            ? Optional.empty()
            : Encodings.guessed(path);
    Charset charset = marked.or(() -> guessed).orElse(StandardCharsets.UTF_8);
    return new TextFile(path, name, size, charset, guessed.isPresent(), hasNul, document);
  }

  /** The same file, in an encoding that somebody has named. */
  public TextFile in(String encoding) {
    Charset named = Encodings.named(encoding);
    return new TextFile(
        path, name, size, named, false, hasNul && !named.name().startsWith("UTF-"), document);
  }

  /** What to tell whoever gets its text, if its encoding is a guess. */
  public Optional<Text> assumption() {
    return isAssumed ? Optional.of(guess().then(ADVICE)) : Optional.empty();
  }

  /** The same without the advice, which a list of files needs only once. */
  public Text guess() {
    return Text.of("The encoding of {0} is assumed to be {1}.", name, charset);
  }

  /** Whether it has no text to give. */
  public boolean isBinary() {
    return hasNul && document == null;
  }

  /** Reads from after the byte order mark. Bytes that are not text become U+FFFD. */
  public Reader reader(Cancellation cancellation) throws IOException {
    if (document != null) {
      return new StringReader(Documents.text(path, document, name, cancellation));
    }
    return new InputStreamReader(bytes(), charset);
  }

  /** The bytes after the byte order mark. */
  public InputStream bytes() throws IOException {
    byte[] mark =
        charset.name().matches("UTF-(8|\\d+[LB]E)|GB18030")
            ? "\uFEFF".getBytes(charset)
            : new byte[0];
    var bytes = new BufferedInputStream(Files.newInputStream(path));
    bytes.mark(mark.length);
    if (!Arrays.equals(bytes.readNBytes(mark.length), mark)) {
      bytes.reset();
    }
    return bytes;
  }

  /** Up to so many characters of it, with plain line ends. */
  public String start(int most, Cancellation cancellation) {
    if (isBinary()) {
      throw binary();
    }
    if (document != null) {
      return Texts.cutEnd(Documents.text(path, document, name, cancellation), most);
    }
    try (Reader reader = reader(cancellation)) {
      var text = new StringBuilder();
      var buffer = new char[START];
      for (int count = 0; count >= 0 && text.length() < most; count = reader.read(buffer)) {
        text.append(buffer, 0, count);
      }
      return text.toString().replace("\r\n", "\n").replace('\r', '\n');
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("read {0}", name), e);
    }
  }

  /** All of it, or else an error that says why not. */
  public String whole(int most, Cancellation cancellation) {
    if (document == null && size > most) {
      throw new IagentException("{0} is over {#1} byte(s).", "Split it.", name, most);
    }
    return start(Integer.MAX_VALUE, cancellation);
  }

  public IagentException binary() {
    return new IagentException(
        "{0} is a binary file of {#1} byte(s), not text.",
        "Use a command that knows its format.", name, size);
  }
}
