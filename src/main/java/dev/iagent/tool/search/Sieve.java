package dev.iagent.tool.search;

import dev.iagent.util.Regexes;
import dev.iagent.util.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;

/**
 * Passes over the lines of UTF-8 text that lack a word, without decoding them. It finds the word by
 * Horspool's method, and counts line ends eight bytes at a time.
 */
final class Sieve {
  private static final int BLOCK = 256 * 1024;
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;

  /** Takes some whole lines that may match. */
  interface Lines {
    void search(InputStream lines, long firstNumber) throws IOException;
  }

  private final byte[] word;
  private final byte[] folded = new byte[256];
  private final int[] skips = new int[256];
  private final byte[] block = new byte[BLOCK];
  private final long[] words = new long[BLOCK / Long.BYTES];

  private Sieve(String text, boolean ignoresCase) {
    for (int b = 0; b < folded.length; b++) {
      folded[b] = (byte) (ignoresCase && b < 128 ? Character.toLowerCase(b) : b);
    }
    word = (ignoresCase ? text.toLowerCase(Locale.ROOT) : text).getBytes(StandardCharsets.UTF_8);
    for (int b = 0; b < skips.length; b++) {
      int last = word.length - 2;
      while (last >= 0 && word[last] != folded[b]) {
        last--;
      }
      skips[b] = word.length - 1 - last;
    }
  }

  /** Empty if the regex needs no word that can be looked for in this way. */
  static Optional<Sieve> of(String regex) {
    String text = Regexes.requiredText(regex);
    boolean ignoresCase = regex.startsWith("(?i)");
    boolean hasOtherCases =
        text.codePoints()
            .anyMatch(c -> c > 127 && Character.toUpperCase(c) != Character.toLowerCase(c));
    // Lines are searched with their keys masked, so the mask's own letters are in no file.
    boolean mayBeInMask =
        Secrets.MASK.contains(text.toLowerCase(Locale.ROOT)) || text.matches(".*[\\[\\]\uFFFD].*");
    return mayBeInMask || (ignoresCase && hasOtherCases)
        ? Optional.empty()
        : Optional.of(new Sieve(text, ignoresCase));
  }

  void sift(InputStream in, SearchBudget budget, Lines lines) throws IOException {
    long number = 1;
    int filled = in.readNBytes(block, 0, BLOCK);
    while (filled > 0) {
      budget.check();
      // The last byte waits, since it may be half of a CRLF.
      int end = filled < BLOCK ? filled : lineStart(BLOCK - 1, 0);
      if (end == 0) {
        lines.search(new SequenceInputStream(new ByteArrayInputStream(block), in), number);
        return;
      }
      int counted = 0;
      for (int at = find(0, end); at >= 0; at = find(counted, end)) {
        int start = lineStart(at, counted);
        number += lineEnds(counted, start);
        counted = nextLine(at, end);
        lines.search(new ByteArrayInputStream(block, start, counted - start), number++);
      }
      number += lineEnds(counted, end);
      System.arraycopy(block, end, block, 0, filled - end);
      filled += in.readNBytes(block, filled - end, BLOCK - (filled - end)) - end;
    }
  }

  private int find(int from, int to) {
    byte[] text = block;
    byte[] fold = folded;
    int[] skip = skips;
    int last = word.length - 1;
    byte ending = word[last];
    for (int at = from + last; at < to; at += skip[text[at] & 255]) {
      if (fold[text[at] & 255] == ending) {
        int same = 1;
        while (same <= last && fold[text[at - same] & 255] == word[last - same]) {
          same++;
        }
        if (same > last) {
          return at - last;
        }
      }
    }
    return -1;
  }

  private int lineStart(int place, int least) {
    int start = place;
    while (start > least && !endsLine(start - 1, BLOCK)) {
      start--;
    }
    return start;
  }

  private int nextLine(int place, int end) {
    int at = place;
    while (at < end - 1 && !endsLine(at, end)) {
      at++;
    }
    return at + 1;
  }

  private boolean endsLine(int at, int end) {
    return block[at] == '\n' || (block[at] == '\r' && (at + 1 == end || block[at + 1] != '\n'));
  }

  private int lineEnds(int from, int to) {
    int whole = (to - from) / Long.BYTES;
    long[] eights = words;
    ByteBuffer.wrap(block, from, to - from)
        .order(ByteOrder.nativeOrder())
        .asLongBuffer()
        .get(eights, 0, whole);
    int count = 0;
    for (int i = 0; i < whole; i++) {
      // The top bit of each byte that is not LF, and then of each that is not CR.
      long feeds = eights[i] ^ (ONES * '\n');
      long returns = eights[i] ^ (ONES * '\r');
      feeds |= ((feeds & LOW_BITS) + LOW_BITS) | LOW_BITS;
      returns |= ((returns & LOW_BITS) + LOW_BITS) | LOW_BITS;
      count +=
          returns == -1
              ? (int) (((~feeds >>> 7) * ONES) >>> 56)
              : lineEndsByByte(from + i * Long.BYTES, from + (i + 1) * Long.BYTES, to);
    }
    return count + lineEndsByByte(from + whole * Long.BYTES, to, to);
  }

  private int lineEndsByByte(int from, int to, int end) {
    int count = 0;
    for (int at = from; at < to; at++) {
      count += endsLine(at, end) ? 1 : 0;
    }
    return count;
  }
}
