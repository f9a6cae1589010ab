package dev.iagent.model.local;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.TextFiles;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Cuts a text into the likeliest pieces that a model knows, as SentencePiece's unigram model does.
 */
record Tokenizer(Map<String, Piece> pieces) {
  private static final long START = 0;
  private static final long END = 2;
  private static final Piece UNKNOWN = new Piece(3, -100);
  private static final int LONGEST_PIECE = 16;

  /** {@code score} is the logarithm of its likelihood. */
  record Piece(int id, float score) {}

  /** From a model's tokenizer.json. */
  static Tokenizer read(Path file) {
    JsonNode vocabulary =
        Json.parseOrMissing(TextFiles.read(file, file.toString(), Integer.MAX_VALUE))
            .at("/model/vocab");
    if (!vocabulary.isArray()) {
      throw new IagentException("{0} is damaged.", "Delete it, to fetch it anew.", file);
    }
    Map<String, Piece> pieces = new HashMap<>();
    for (int id = UNKNOWN.id() + 1; id < vocabulary.size(); id++) {
      pieces.put(
          vocabulary.get(id).path(0).asText(),
          new Piece(id, vocabulary.get(id).path(1).floatValue()));
    }
    return new Tokenizer(pieces);
  }

  static long[] framed(long[] tokens) {
    return LongStream.concat(
            LongStream.concat(LongStream.of(START), LongStream.of(tokens)), LongStream.of(END))
        .toArray();
  }

  long[] tokens(String text) {
    return Pattern.compile("(?U)\\S+")
        .matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
        .results()
        .flatMap(word -> cut("▁" + word.group()).stream())
        .mapToLong(Piece::id)
        .toArray();
  }

  private Deque<Piece> cut(String word) {
    // For each end: the best score of all before it, and the last piece of that way.
    var best = new double[word.length() + 1];
    var last = new Piece[best.length];
    var from = new int[best.length];
    for (int end = 1; end < best.length; end++) {
      best[end] = Double.NEGATIVE_INFINITY;
      for (int start = Math.max(0, end - LONGEST_PIECE); start < end; start++) {
        Piece piece =
            pieces.getOrDefault(word.substring(start, end), start == end - 1 ? UNKNOWN : null);
        if (piece != null && best[start] + piece.score() > best[end]) {
          best[end] = best[start] + piece.score();
          last[end] = piece;
          from[end] = start;
        }
      }
    }
    Deque<Piece> cut = new ArrayDeque<>();
    for (int end = word.length(); end > 0; end = from[end]) {
      cut.addFirst(last[end]);
    }
    return cut;
  }
}
