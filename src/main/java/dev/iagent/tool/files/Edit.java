package dev.iagent.tool.files;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One replacement. It matches text with any line ends, and writes new lines with the file's own.
 * With no old text, it adds lines at the end.
 */
record Edit(String oldText, String newText) {
  static final int MAX_FILE_SIZE = 10 << 20;

  Edit {
    oldText = EditableText.plain(oldText);
    newText = EditableText.plain(newText);
    if (oldText.equals(newText)) {
      throw new IagentException(
          "old_str and new_str are the same, line ends aside.", "Put the new text in new_str.");
    }
  }

  /** The text to save, with the new text as lines of their own at its end. */
  String appendTo(EditableText document) {
    String text = document.plain();
    EditableText.Cursor cursor = document.new Cursor();
    cursor.moveTo(text.length());
    String lines = newText.replaceFirst("\\A\n", "");
    String before = text.isEmpty() || text.endsWith("\n") ? "" : "\n";
    String after = lines.endsWith("\n") ? "" : "\n";
    return document.saved() + (before + lines + after).replace("\n", cursor.lineEnd());
  }

  /** Where the old text starts in the plain text, leaving out matches that overlap. */
  int[] placesIn(EditableText document, Cancellation cancellation) {
    String text = document.plain();
    IntStream.Builder places = IntStream.builder();
    for (int at = text.indexOf(oldText);
        at >= 0;
        at = text.indexOf(oldText, at + oldText.length())) {
      cancellation.throwIfCancelled();
      places.add(at);
    }
    return places.build().toArray();
  }

  boolean isUniqueAt(int firstPlace, EditableText document) {
    return document.plain().indexOf(oldText, firstPlace + 1) < 0;
  }

  /** The text to save. What the old and new texts start and end with alike is left untouched. */
  String applyAt(int[] places, EditableText document) {
    int head = Arrays.mismatch(oldText.toCharArray(), newText.toCharArray());
    int tail = sharedEnd(head);
    String inserted = newText.substring(head, newText.length() - tail);
    EditableText.Cursor cursor = document.new Cursor();
    var result = new StringBuilder();
    int copied = 0;
    for (int place : places) {
      result.append(document.saved(), copied, cursor.moveTo(place + head));
      result.append(inserted.replace("\n", cursor.lineEnd()));
      copied = cursor.moveTo(place + oldText.length() - tail);
      if (result.length() > 2 * MAX_FILE_SIZE) {
        throw new IagentException(
            "The edit would make the file larger than 20 MB.", "Replace fewer places.");
      }
    }
    return result.append(document.saved(), copied, document.saved().length()).toString();
  }

  private int sharedEnd(int sharedStart) {
    int most = Math.min(oldText.length(), newText.length()) - sharedStart;
    int n = 0;
    while (n < most
        && oldText.charAt(oldText.length() - 1 - n) == newText.charAt(newText.length() - 1 - n)) {
      n++;
    }
    return n;
  }
}
