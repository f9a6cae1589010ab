package dev.iagent.cell.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.iagent.agent.FileChange;
import dev.iagent.agent.FileChange.Content;
import dev.iagent.agent.Part;
import dev.iagent.util.Texts;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** A card for each file that was created, edited or deleted. */
final class FileCards {
  private static final int MAX_WITH_CONTENTS = 20;
  private static final int MAX_NAMED = 50;
  private static final int MAX_BYTES = 10_000_000;
  private static final int SMALL_FILE = 500_000;

  private final Viewer viewer;

  FileCards(Viewer viewer) {
    this.viewer = viewer;
  }

  Block draw(List<FileChange> changes) {
    var cards = new ArrayList<Block>();
    long bytesRead = 0;
    for (FileChange change : changes.subList(0, Math.min(changes.size(), MAX_NAMED))) {
      boolean withContents =
          cards.size() < MAX_WITH_CONTENTS && (bytesRead < MAX_BYTES || size(change) < SMALL_FILE);
      cards.add(card(title(change, verb(change)), change, withContents, /* isProposed= */ false));
      bytesRead += size(change);
    }
    cards.add(Layout.more(changes.size() - MAX_NAMED, "… {#0} more file(s)", viewer));
    return Block.stack(cards);
  }

  /** How much must be read to draw it. */
  private static long size(FileChange change) {
    Content before = change.before();
    Content after = change.after();
    return after == null ? 0 : after.size() + (before == null ? 0 : before.size());
  }

  /** A change that has not been made. */
  Block proposed(FileChange change) {
    Block title = title(change, Layout.badge(Accent.AMBER, viewer.say("proposed")));
    return card(title, change, /* withContents= */ true, /* isProposed= */ true);
  }

  private Block card(Block title, FileChange change, boolean withContents, boolean isProposed) {
    Content after = change.after();
    if (after == null) {
      return Layout.panel(title, Block.NONE, false, Block.NONE);
    }
    Block size = Block.of(Style.QUIET, Formats.size(after.size()));
    Optional<byte[]> bytes = withContents ? after.bytes() : Optional.empty();

    Optional<String> text = bytes.flatMap(this::text);
    if (text.isPresent()) {
      return textCard(title, change, text.get(), isProposed);
    }
    Block picture =
        change.imageType().flatMap(type -> bytes.map(all -> image(type, all))).orElse(Block.NONE);
    return Layout.panel(title, size, true, picture);
  }

  private Block textCard(Block title, FileChange change, String text, boolean isProposed) {
    Optional<String> before =
        Optional.ofNullable(change.before()).flatMap(Content::bytes).flatMap(this::text);
    if (before.isPresent()) {
      var diff = new Diff(before.get(), text);
      // A picture is shown as one. Whoever must approve its source still reads that.
      boolean asPicture = change.extension().equals("svg") && !isProposed;
      return Layout.panel(
          title, diff.tally(), true, asPicture ? contents(change, text) : diff.lines(viewer));
    }
    Block length = Block.of(Style.QUIET, viewer.say("{#0} line(s)", text.lines().count()));
    return Layout.panel(title, length, true, contents(change, text));
  }

  private Block contents(FileChange change, String text) {
    String path = change.path();
    return switch (change.extension()) {
      case "csv", "tsv" -> Csv.draw(text, viewer).orElseGet(() -> Listing.draw(text, path, viewer));
      case "md", "markdown" -> rendered(text);
      case "svg" -> image("image/svg+xml", text.getBytes(UTF_8));
      default -> Listing.draw(text, path, viewer);
    };
  }

  private Block rendered(String markdown) {
    String start = markdown.lines().limit(Listing.MAX_LINES).collect(joining("\n"));
    return Block.stack(
        Markdown.draw(start, viewer).inside(Style.INSET),
        Layout.more(markdown.lines().count() - Listing.MAX_LINES, "… {#0} more line(s)", viewer));
  }

  private static Block image(String mediaType, byte[] bytes) {
    return Layout.image(new Part.Image(mediaType, Base64.getEncoder().encodeToString(bytes)));
  }

  private Block verb(FileChange change) {
    return change.after() == null
        ? Layout.badge(Accent.RED, viewer.say("deleted"))
        : change.before() == null
            ? Layout.badge(Accent.GREEN, viewer.say("created"))
            : Layout.badge(Accent.BLUE, viewer.say("edited"));
  }

  private Block title(FileChange change, Block badge) {
    String path = viewer.mask(change.path());
    return new Block(Html.of(Style.NAME.of(path), badge.html()), path + " " + badge.text());
  }

  /** Masked first, since a key that has been cut or coloured can no longer be found. */
  private Optional<String> text(byte[] bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.contains("\0")
          ? Optional.empty()
          : Optional.of(viewer.mask(Texts.withoutBom(text)));
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }
}
