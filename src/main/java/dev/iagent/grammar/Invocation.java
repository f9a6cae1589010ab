package dev.iagent.grammar;

import dev.iagent.grammar.CellParser.Command;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command's arguments, sorted into flags and the rest.
 *
 * @param flags each with its values, one for each time that it was given
 * @param words the rest, for a magic that takes words
 * @param line the rest as typed, for a magic that takes free text
 */
public record Invocation(
    Map<Flag, List<String>> flags, List<String> words, String line, @Nullable String body) {

  private static final Pattern FLAG = Pattern.compile("(-+)([A-Za-z][\\w-]*)(=.*)?");

  /** Flags come first; the first other word, or {@code --}, starts text that is kept as typed. */
  public static Invocation ofText(Command command, List<Flag> known) {
    var words = new Words(command.line());
    Map<Flag, List<String>> flags = new LinkedHashMap<>();
    while (isFlag(words.peek(), known)) {
      readFlag(words, command, known, flags);
    }
    if (words.peek().equals("--")) {
      words.next();
    } else if (!words.hasNext() && command.body() != null) {
      refuseStrayFlag(new Words(command.body()).peek(), known);
    }
    return new Invocation(flags, List.of(), words.rest(), command.body());
  }

  /** Flags and words in any order; after {@code --}, only words. */
  public static Invocation ofWords(Command command, List<Flag> known) {
    var words = new Words(command.line());
    Map<Flag, List<String>> flags = new LinkedHashMap<>();
    List<String> others = new ArrayList<>();
    while (words.hasNext()) {
      if (words.peek().equals("--")) {
        words.next();
        others.addAll(words.toList());
      } else if (isFlag(words.peek(), known)) {
        readFlag(words, command, known, flags);
      } else {
        others.add(words.next());
      }
    }
    return new Invocation(flags, others, "", command.body());
  }

  /** The words, for a magic whose words are names. They may have commas between them. */
  public List<String> names() {
    return words.stream()
        .flatMap(word -> Stream.of(word.split("[,，、]")))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** The first word, for a magic that takes at most one. */
  public Optional<String> word() {
    return words.stream().findFirst();
  }

  public boolean has(Flag flag) {
    return flags.containsKey(flag);
  }

  /** The flag's value, if it was given one; of several, the last. */
  public Optional<String> value(Flag flag) {
    return values(flag).stream().reduce((earlier, later) -> later).filter(v -> !v.isEmpty());
  }

  /** All the values of a flag that may be repeated, in order. */
  public List<String> values(Flag flag) {
    return flags.getOrDefault(flag, List.of());
  }

  /** The flag's value as a count from 1. */
  public Optional<Integer> count(Flag flag) {
    Optional<String> digits = value(flag).map(Keyboards::plain);
    if (digits.filter(value -> !value.matches("0*[1-9]\\d{0,5}")).isPresent()) {
      throw new IagentException(
          "{0} takes a whole number from 1 to 999999, not {1}.",
          "Write {0} 3, for example.", flag.typed(), value(flag).orElseThrow());
    }
    return digits.map(Integer::valueOf);
  }

  /** Refuses the flags that mean nothing beside {@code mode}. */
  public void allowOnly(String mode, Flag... allowed) {
    for (Flag flag : flags.keySet()) {
      if (!List.of(allowed).contains(flag)) {
        throw new IagentException("{0} does not go with {1}.", "Leave it out.", flag.typed(), mode);
      }
    }
  }

  /** Refuses a body that starts with a flag, which was surely meant for the line above. */
  public void refuseFlagInBody(List<Flag> known) {
    refuseStrayFlag(new Words(text()).peek(), known);
  }

  /** The free text: the rest of the line, then the body, less blank lines at either end. */
  public String text() {
    String text = body == null ? line : line + "\n" + body;
    int start = text.length() - text.stripLeading().length();
    return text.substring(text.lastIndexOf('\n', start) + 1).stripTrailing();
  }

  private static boolean isFlag(String word, List<Flag> known) {
    Matcher flag = FLAG.matcher(Keyboards.plain(word));
    List<String> names = known.stream().map(Flag::name).toList();
    return flag.matches()
        && (word.startsWith("--") || Spelling.nearest(flag.group(2), names).isPresent());
  }

  private static void refuseStrayFlag(String word, List<Flag> known) {
    if (known.stream().anyMatch(flag -> flag.typed().equals(word))) {
      throw new IagentException(
          "{0} is on a line of its own.", "Put all flags on the magic's line.", word);
    }
  }

  private static void readFlag(
      Words words, Command command, List<Flag> known, Map<Flag, List<String>> flags) {
    String typed = words.rest();
    String word = words.next();
    Optional<Words.Pair> pair = Words.Pair.of(word);
    String name = Keyboards.plain(pair.map(Words.Pair::name).orElse(word)).replaceFirst("^-+", "");
    Optional<Flag> named = known.stream().filter(each -> each.name().equals(name)).findFirst();
    Flag flag = named.orElseThrow(() -> unknown(name, command, known));
    String value = pair.map(Words.Pair::value).orElse("");
    if (pair.isEmpty() && flag.takesValue() && words.hasNext() && !words.peek().startsWith("--")) {
      value = words.next();
    }
    while (words.hasNext() && endsInBareComma(typed, words)) {
      value += words.next();
    }
    if (value.isEmpty() ? flag.needsValue() : !flag.takesValue()) {
      throw new IagentException(
          flag.takesValue() ? "{0} needs a value." : "{0} takes no value.",
          "Write {1}.",
          flag.typed(),
          (flag.typed() + " " + flag.value()).strip());
    }
    flags.computeIfAbsent(flag, unused -> new ArrayList<>()).add(value);
  }

  /** Whether what has been read of {@code typed} is a list that goes on, as in "a, b". */
  private static boolean endsInBareComma(String typed, Words words) {
    return typed.substring(0, typed.length() - words.rest().length()).matches(".*[,，、]\\h*");
  }

  private static IagentException unknown(String name, Command command, List<Flag> known) {
    return new IagentException(
        Text.of("%{0} has no flag --{1}.", command.name(), name),
        Spelling.suggest(
            "--" + name,
            known.stream().map(Flag::typed).toList(),
            Text.of(
                "See %help {0}, or put -- before text that starts with dashes.", command.name())));
  }
}
