package dev.iagent.util;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The keys that this kernel knows, so that they can be kept out of all that it shows or saves. A
 * key is masked wherever {@link KeyReader} can read it; one that is also ordinary text, only where
 * {@link PlainPasswords} takes it for a password.
 */
public final class Secrets {
  public static final String MASK = "[key hidden]";

  // Shorter values are stand-ins such as "none" or "ollama", or name something, as SORT_KEY does.
  private static final int SHORTEST_KEY = 8;
  private static final int SHORTEST_PASSWORD = 3;

  private record Key(String value, String spelling, boolean ordinary) {
    boolean isShort() {
      return value.length() < SHORTEST_KEY;
    }
  }

  /** Longest first, in case one key holds another. */
  private record Keys(List<Key> all, BitSet initials) {
    static Keys of(Stream<Key> keys) {
      List<Key> all =
          keys.distinct().sorted(Comparator.comparingInt(key -> -key.spelling().length())).toList();
      var initials = new BitSet();
      all.forEach(key -> initials.set(key.spelling().charAt(0)));
      return new Keys(all, initials);
    }
  }

  private final Set<String> variables = ConcurrentHashMap.newKeySet();
  private volatile Keys keys = Keys.of(Stream.empty());

  /** Notes that code has set a key variable, so that a replay can give it a stand-in. */
  void addVariable(String name) {
    variables.add(name);
  }

  public Set<String> variables() {
    return Set.copyOf(variables);
  }

  public void add(String key) {
    if (key.length() >= SHORTEST_KEY) {
      addPassword(key);
    }
  }

  /** Adds what is certainly a password, and so counts even if it is short. */
  public synchronized void addPassword(String password) {
    if (password.length() < SHORTEST_PASSWORD
        || keys.all().stream().anyMatch(key -> key.value().equals(password))) {
      return;
    }
    boolean ordinary = password.length() < SHORTEST_KEY || PlainPasswords.isOrdinary(password);
    String inJson = password.replace("\\", "\\\\").replace("\"", "\\\"");
    // A URL, or a string of bytes, escapes each byte of a character that is not ASCII.
    Stream<Key> spellings =
        Stream.of(password, new String(password.getBytes(UTF_8), ISO_8859_1), inJson)
            .map(spelling -> new Key(password, spelling, ordinary));
    keys = Keys.of(Stream.concat(keys.all().stream(), spellings));
  }

  /** Short passwords do not count, or commands would lose a proxy whose login has one. */
  public boolean foundIn(String text) {
    Keys counted = Keys.of(keys.all().stream().filter(key -> !key.isShort()));
    return !new Scan(counted, text, 0, false).masked().equals(text);
  }

  /** The passwords in a text that are also ordinary words, and so are not masked everywhere. */
  public List<String> ordinaryIn(String text) {
    return keys.all().stream()
        .filter(Key::ordinary)
        .map(Key::value)
        .filter(text::contains)
        .distinct()
        .toList();
  }

  public String mask(String text) {
    return new Scan(keys, text, 0, false).masked();
  }

  /** The same for text that may go on. An end that could be the start of a key is left off. */
  public String maskUnfinished(String text) {
    return new Scan(keys, text, 0, true).masked();
  }

  /** Masks text that comes in pieces, where a key may be split between two. */
  public MaskingStream masking(Consumer<String> sink) {
    return new MaskingStream(sink);
  }

  /** Holds back whatever could be the start of a key, until more comes or it is closed. */
  public final class MaskingStream implements Consumer<String>, AutoCloseable {
    private final Consumer<String> sink;
    private String passed = "";
    private String held = "";

    private MaskingStream(Consumer<String> sink) {
      this.sink = sink;
    }

    @Override
    public void accept(String piece) {
      pass(piece, true);
    }

    @Override
    public void close() {
      if (!held.isEmpty()) {
        pass("", false);
      }
    }

    private void pass(String piece, boolean mayGoOn) {
      String text = passed.isEmpty() && held.isEmpty() ? piece : passed + held + piece;
      var scan = new Scan(keys, text, passed.length(), mayGoOn);
      String safe = scan.masked();
      passed = scan.before(scan.at);
      held = text.substring(scan.at);
      if (!safe.isEmpty()) {
        sink.accept(safe);
      }
    }
  }

  /** One pass over a text. If the text may go on, it stops at a key that is not finished. */
  private static final class Scan {
    private final Keys keys;
    private final String text;
    private final boolean mayGoOn;
    private final Lazy<KeyReader> reader;
    private int at;

    Scan(Keys keys, String text, int start, boolean mayGoOn) {
      this.keys = keys;
      this.text = text;
      this.at = start;
      this.mayGoOn = mayGoOn;
      this.reader = new Lazy<>(() -> new KeyReader(text, mayGoOn));
    }

    String masked() {
      var masked = new StringBuilder();
      int copied = at;
      at = keys.all().isEmpty() ? text.length() : at;
      while (at < text.length()) {
        char next = text.charAt(at);
        int end =
            keys.initials().get(next) || KeyReader.mayStartEscape(next)
                ? endOfAnyKey(next)
                : KeyReader.ABSENT;
        if (end == KeyReader.UNFINISHED) {
          break;
        } else if (end == KeyReader.ABSENT) {
          at++;
        } else {
          // The gaps stay, so that colours still end and lines keep their numbers.
          masked.append(text, copied, at).append(MASK).append(reader.get().gaps());
          at = end;
          copied = end;
        }
      }
      String rest = text.substring(copied, at);
      return masked.isEmpty() ? rest : masked.append(rest).toString();
    }

    String before(int place) {
      return text.substring(Math.max(0, place - PlainPasswords.REACH), place);
    }

    private int endOfAnyKey(char next) {
      int meant = KeyReader.mayStartEscape(next) ? reader.get().escaped(at) : next;
      for (Key key : keys.all()) {
        char initial = key.spelling().charAt(0);
        int end = initial == next || initial == meant ? endOf(key) : KeyReader.ABSENT;
        if (end != KeyReader.ABSENT) {
          return end;
        }
      }
      return KeyReader.ABSENT;
    }

    private int endOf(Key key) {
      int end = reader.get().endOf(key.spelling(), at);
      if (!key.ordinary() || end == KeyReader.ABSENT) {
        return end;
      }
      String after = end < 0 ? "" : text.substring(end, Math.min(end + 2, text.length()));
      if (mayGoOn && after.length() < 2 && !after.endsWith("\n")) {
        return PlainPasswords.mayFollow(before(at)) ? KeyReader.UNFINISHED : KeyReader.ABSENT;
      }
      return PlainPasswords.standsAsOne(before(at), key.value(), after) ? end : KeyReader.ABSENT;
    }
  }
}
