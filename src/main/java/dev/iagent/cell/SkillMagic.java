package dev.iagent.cell;

import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Invocation;
import dev.iagent.tool.skills.Skill;
import dev.iagent.tool.skills.Skills;
import dev.iagent.util.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code %skill}. */
record SkillMagic(Skills skills) implements Magic {
  @Override
  public Declaration declaration() {
    return new Declaration(
        "%skill [NAME]",
        "Lists the skills in `skills/*/SKILL.md`, or shows one. The agent loads them with `get_skill`.",
        Takes.ONE_WORD,
        List.of(),
        "%skill",
        "%skill lab-report");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    call.word()
        .ifPresentOrElse(name -> show(skills.named(name), cell), () -> list(skills.all(), cell));
  }

  private static void show(Skill.Usable skill, RunningCell cell) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(cell.words("Description"), skill.description());
    facts.put(cell.words("File"), skill.file());
    cell.show(
        Views.stack(
            List.of(
                Views.facts(skill.name(), facts),
                Views.markdown(skill.body(), cell.trace().viewer()))));
  }

  private static void list(List<Skill> skills, RunningCell cell) {
    if (skills.isEmpty()) {
      cell.say("No skills yet. Write one in `skills/NAME/SKILL.md`, beside the notebook.");
      return;
    }
    var table =
        Table.of(
            Table.Column.code(Text.of("Skill")),
            Table.Column.text(Text.of("Description")),
            Table.Column.quiet(Text.of("File")));
    for (Skill skill : skills) {
      if (skill instanceof Skill.Usable usable) {
        String about = usable.description();
        table.row(
            skill.name(),
            usable.isHidden() ? cell.words("Hidden from the model. {0}", about) : about,
            skill.file());
      } else if (skill instanceof Skill.Broken broken) {
        table.row(skill.name(), cell.words("✗ Left out. {0}", broken.fault().text()), skill.file());
      }
    }
    cell.show(table);
  }

  @Override
  public List<String> suggest(Typing typing) {
    return skills.all().stream().map(Skill::name).toList();
  }
}
