package dev.iagent.tool.notes;

import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Template;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;

/**
 * A note without its id, as it is imported, stored and exported.
 *
 * @param timestamp ISO 8601, kept as text so that an imported one is exported unchanged
 */
record NoteDraft(String timestamp, String category, String content) {
  static final String DEFAULT_CATEGORY = "general";
  static final int MAX_CONTENT = 100_000;
  static final int MAX_CATEGORY = 100;

  /** Tidies and checks a note. With no timestamp it is from now. */
  static NoteDraft of(String timestamp, String category, String content) {
    if (content.isBlank()) {
      throw new IagentException("The note is empty.", "Give the text to remember.");
    }
    requireAtMost(MAX_CONTENT, content, "The note is over {#0} character(s).");
    requireAtMost(MAX_CATEGORY, category, "The category is over {#0} character(s).");
    return new NoteDraft(
        timestamp.isBlank() ? Instant.now().truncatedTo(ChronoUnit.MILLIS).toString() : timestamp,
        category.isBlank() ? DEFAULT_CATEGORY : category.strip(),
        content.strip());
  }

  /** Mini-Agent writes the local time, with no zone. */
  Instant saved() {
    String iso = timestamp.strip().replace(' ', 'T');
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            iso.contains("T") ? iso : iso + "T00:00", OffsetDateTime::from, LocalDateTime::from);
    return time instanceof LocalDateTime local
        ? local.atZone(ZoneId.systemDefault()).toInstant()
        : Instant.from(time);
  }

  /** What makes two notes the same. */
  NoteDraft undated() {
    return new NoteDraft("", category, content);
  }

  NoteDraft masked(Secrets secrets) {
    return new NoteDraft(timestamp, secrets.mask(category), secrets.mask(content));
  }

  private static void requireAtMost(int limit, String text, @Template String problem) {
    if (text.length() > limit) {
      throw new IagentException(problem, "Shorten it.", limit);
    }
  }
}
