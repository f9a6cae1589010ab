package dev.iagent.agent;

import static java.util.stream.Collectors.joining;

import dev.iagent.util.Answers;
import dev.iagent.util.IagentException;
import dev.iagent.util.Parallel;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Named agents, and a way for them to share a task. */
public record Team(Mode mode, List<Member> members) {
  private static final int MAX_MEMBERS = 12;
  private static final int MAX_AT_ONCE = 8;
  private static final int MAX_ROUNDS = 3;
  private static final Pattern AGREEMENT =
      Pattern.compile("(?im)^[*\\h]*(I |我)?(agree|同意)\\**([:：]| with\\b|(?<=意))[*`\\s]*");
  // What follows a name, and not the word "a" at the start of an answer.
  private static final String AFTER_NAME =
      "[*`\"'”’」]*(\\h*($|[\\n.,;:!(—。，；：！（]|- )|\\h+(because|since|as|is|was)\\b|\\h*(因为|的)|['’]s\\b)";

  /** How the task is shared. */
  public enum Mode {
    SEQUENTIAL,
    PARALLEL,
    LEADER,
    CONSENSUS,
    ROUTER;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Team {
    long distinct = members.stream().map(Member::name).distinct().count();
    if (distinct != members.size() || distinct < 2 || distinct > MAX_MEMBERS) {
      throw new IagentException(
          "A team is 2 to {0} different agents.", "Name each of them once.", MAX_MEMBERS);
    }
  }

  /** Returns the team's answer. */
  public String work(Runner runner) {
    return switch (mode) {
      case SEQUENTIAL -> inSequence(runner);
      case PARALLEL -> labelled(together(runner, "", ""));
      case LEADER -> underLeader(runner);
      case CONSENSUS -> byConsensus(runner);
      case ROUTER -> byRouting(runner);
    };
  }

  private String inSequence(Runner runner) {
    String answer = "";
    String handover = "";
    for (String name : names()) {
      answer = runner.run(name, name, handover, List.of());
      handover = "Do your part of the task. Before you, " + name + " answered:\n" + answer;
    }
    return answer;
  }

  private String underLeader(Runner runner) {
    String leader = names().get(0);
    List<String> followers = names().subList(1, members.size());
    String handover =
        "You lead a team. Give parts of the task to %s, by calling them as tools, then answer."
            .formatted(String.join(", ", followers));
    return runner.run(leader, leader + " (leader)", handover, followers);
  }

  private String byConsensus(Runner runner) {
    List<String> answers = together(runner, ", round 1", "");
    for (int round = 2; round <= MAX_ROUNDS && !areTheSame(answers); round++) {
      List<String> before = answers;
      String handover =
          "The team answered:\n\n"
              + labelled(before)
              + "\n\nThink again. If one of these is right, reply only with AGREE: and the name of"
              + " the first who gave it. If not, give your own answer and why.";
      answers =
          together(runner, ", round " + round, handover).stream()
              .map(reply -> meaningOf(reply, before))
              .toList();
    }
    return areTheSame(answers)
        ? answers.get(0)
        : "No consensus after " + MAX_ROUNDS + " rounds.\n\n" + labelled(answers);
  }

  /** Members agree by name, since no two models would word a long answer alike. */
  private String meaningOf(String reply, List<String> before) {
    Matcher agreement = AGREEMENT.matcher(reply);
    if (!agreement.find()) {
      return reply;
    }
    String rest = reply.substring(agreement.end());
    if (before.contains(rest) && !names().contains(rest)) {
      return rest;
    }
    return names().stream()
        .filter(
            name ->
                Pattern.compile("(?iu)(agent )?[\"'“‘「]?" + Pattern.quote(name) + AFTER_NAME)
                    .matcher(rest)
                    .lookingAt())
        .max(Comparator.comparingInt(String::length))
        .map(name -> before.get(names().indexOf(name)))
        .orElse(agreement.start() == 0 && agreement.group().matches("(?s).*[:：].*") ? rest : reply);
  }

  private String byRouting(Runner runner) {
    String choices =
        members.stream().map(member -> member.name() + ": " + member.gist()).collect(joining("\n"));
    String reply =
        runner.consult(
            "router",
            "Do not do the task. Reply with only the name of the best agent for it:\n" + choices);
    List<String> chosen =
        named(reply)
            .map(List::of)
            .orElseGet(() -> names().stream().filter(name -> mentions(reply, name)).toList());
    if (chosen.size() != 1) {
      throw new IagentException(
          "The router did not name exactly one of {0}.",
          "Say in each agent's instructions what it is for.", String.join(", ", names()));
    }
    return runner.run(chosen.get(0), chosen.get(0), "", List.of());
  }

  private List<String> together(Runner runner, String suffix, String handover) {
    runner.beginTogether(members.size());
    return Parallel.map(
        names(), MAX_AT_ONCE, name -> runner.run(name, name + suffix, handover, List.of()));
  }

  private String labelled(List<String> answers) {
    return IntStream.range(0, answers.size())
        .mapToObj(i -> "**" + names().get(i) + "**\n\n" + answers.get(i))
        .collect(joining("\n\n"));
  }

  public List<String> names() {
    return members.stream().map(Member::name).toList();
  }

  private Optional<String> named(String reply) {
    return names().stream().filter(name -> bare(name).equals(bare(reply))).findFirst();
  }

  private static boolean areTheSame(List<String> answers) {
    return answers.stream().map(Team::bare).distinct().count() == 1;
  }

  private static String bare(String text) {
    return Answers.plain(text).replaceAll("\\*\\*|`|[.!。]+$", "");
  }

  private static boolean mentions(String reply, String name) {
    return Pattern.compile("(?i)(?<![\\w-])" + Pattern.quote(name) + "(?![\\w-])")
        .matcher(reply)
        .find();
  }

  /** Gives the team's task to one agent. */
  public interface Runner {
    /**
     * Has a member work on the task, and returns its answer.
     *
     * @param title what to call this run in the trace
     * @param handover what else it is told, such as the others' answers; may be empty
     * @param helpers the members that it may call as tools
     */
    String run(String member, String title, String handover, List<String> helpers);

    /** Is told how many members are about to work at the same time. */
    default void beginTogether(int members) {}

    /** Has a model with no tools and no memory answer a question about the task. */
    String consult(String title, String question);
  }
}
