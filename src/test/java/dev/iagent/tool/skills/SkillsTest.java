package dev.iagent.tool.skills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Event;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.util.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkillsTest {
  @TempDir Path folder;

  private Skills skills() {
    return new Skills(folder, List::of);
  }

  private void write(String name, String text) throws IOException {
    Path file = folder.resolve("skills").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  @Test
  void theFoldersOfOtherAgentsAreReadTooAndTheFirstOfANameCounts() throws IOException {
    write("tea/SKILL.md", "---\nname: tea\ndescription: Ours\n---\n");
    write("../.agents/skills/tea/SKILL.md", "---\nname: tea\ndescription: A copy\n---\n");
    write("../.agents/skills/soup/SKILL.md", "---\nname: soup\ndescription: Shared\n---\n");
    write("../.claude/skills/rice/SKILL.md", "---\nname: rice\ndescription: Theirs\n---\n");
    assertThat(skills().all())
        .map(Skill::file)
        .containsExactly(
            "skills/tea/SKILL.md", ".agents/skills/soup/SKILL.md", ".claude/skills/rice/SKILL.md");
  }

  @Test
  void frontMatterIsReadAsPeopleWriteIt() throws IOException {
    List<String> forms =
        List.of(
            "---\nname: tea\ndescription: \"Use when: it's hot\"\n---\nBrew.",
            "\uFEFF---\r\nname: tea\r\ndescription: Use when: it's hot\r\n---\r\nBrew.\r\n",
            "\n--- \nName: tea # short\nDESCRIPTION: >\n  Use when:\n  it's hot\n---\n\nBrew.",
            "---\nname：tea\ndescription:\u00A0Use\n  when: it's hot\nmetadata:\n  a: [1]\n---\nBrew.");
    for (String form : forms) {
      write("other/skill.md", form);
      Skill.Usable skill = skills().named("Tea");
      assertThat(List.of(skill.name(), skill.description(), skill.body()))
          .containsExactly("tea", "Use when: it's hot", "Brew.");
    }
  }

  @Test
  void aFaultIsNamedWithItsLine() throws IOException {
    Map<String, String> faults =
        Map.of(
            "",
            "Line 1 of skills/x/SKILL.md is not the ---",
            "\n---\nname: x\n",
            "Line 2 of skills/x/SKILL.md opens front matter that no",
            "---\nname: x\n---\n",
            "no description",
            "---\nname: x\ndescription: \"open\na: b\n---\n",
            "Line 3 of skills/x/SKILL.md is not valid",
            "---\nname: x\ndescription: [a]\n---\n",
            "Line 3 of skills/x/SKILL.md has a description",
            "---\nname: x\ndescription: a\u0001\n---\n",
            "Line 3 of skills/x/SKILL.md holds a control",
            "---\na: " + "[".repeat(5_000) + "\n---\n",
            "nests");
    for (var fault : faults.entrySet()) {
      write("x/SKILL.md", fault.getKey());
      assertThatThrownBy(() -> skills().named("x")).hasMessageContaining(fault.getValue());
      assertThat(skills().tools()).isEmpty();
    }
  }

  @Test
  void eachVersionOfABrokenFileIsReportedOnce() throws IOException {
    List<Event> notices = new ArrayList<>();
    var context =
        new RunContext(stamped -> notices.add(stamped.event()), Person.NOBODY, new Cancellation());
    Skills skills = skills();
    write("x/SKILL.md", "No front matter.");
    skills.reportBroken(context);
    skills.reportBroken(context);
    assertThat(notices).hasSize(1);
    write("x/SKILL.md", "Still none.");
    Files.setLastModifiedTime(folder.resolve("skills/x/SKILL.md"), FileTime.fromMillis(1_000));
    skills.reportBroken(context);
    assertThat(notices).hasSize(2);
  }

  @Test
  void aSecondSkillOfTheSameNameIsReported() throws IOException {
    write("a/SKILL.md", "---\nname: tea\ndescription: First\n---\n");
    write("group/b/SKILL.md", "---\nname: Tea\ndescription: Second\n---\n");
    assertThat(skills().named("tea").description()).isEqualTo("First");
    assertThat(((Skill.Broken) skills().all().get(1)).fault()).hasMessageContaining("same name");
  }

  @Test
  void theListInTheDescriptionIsBounded() throws IOException {
    for (int i = 0; i < 205; i++) {
      write(i + "/SKILL.md", "---\ndescription: " + "word ".repeat(400) + "\n---\n");
    }
    assertThat(skills().tools().get(0).spec().description())
        .hasSizeLessThan(20_000)
        .endsWith("(and 5 others)");
  }
}
