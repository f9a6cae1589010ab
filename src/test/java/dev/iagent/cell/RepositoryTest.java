package dev.iagent.cell;

import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A notebook in a subfolder of a git repository that has instructions for agents. */
class RepositoryTest extends KernelFixture {
  private Path repository;
  private Path lessons;

  // In the home folder, which a model's commands do not see.
  @BeforeEach
  void makeRepository() throws IOException {
    repository = home.resolve("course");
    lessons = Files.createDirectories(repository.resolve("week/lessons"));
    Files.createDirectory(repository.resolve(".git"));
    write(home.resolve("AGENTS.md"), "Beyond the root.");
    write(repository.resolve("AGENTS.md"), "Use tabs.");
    write(repository.resolve(".agents/skills/tea/SKILL.md"), "---\ndescription: Brews\n---\nBoil.");
    write(repository.resolve(".agents/skills/tea/heat.txt"), "Eighty degrees");
  }

  private Notebook notebook() {
    return start(lessons, model.variables());
  }

  private String system() {
    return model.sent("system").get(0);
  }

  @Test
  void afterAYesTheModelHasTheRulesAndTheSkillsWithTheirFiles() {
    model.will(
        call("get_skill", "skill_name", "tea"), bash("cat ../../.agents/skills/tea/heat.txt"));
    assertThat(notebook().answering("Go", "yes").text()).contains("AGENTS.md", ".agents/skills");
    assertThat(system()).endsWith("Use tabs.").doesNotContain("Beyond");
    assertThat(model.sent("tool").get(0)).contains("Boil.", "course/.agents/skills/tea");
    assertThat(model.sent("tool").get(1)).contains("Eighty degrees");
    assertThat(notebook().ok("%skill").text()).contains("../../.agents/skills/tea/SKILL.md");
  }

  @Test
  void withoutAYesTheTaskRunsWithoutThem() {
    assertThat(notebook().ok("Go").text()).contains("AGENTS.md", "iagent trust");
    assertThat(model.request(-1).toString()).doesNotContain("Use tabs", "Brews");
    notebook().answering("Go", "no");
    assertThat(model.request(-1).toString()).doesNotContain("Use tabs", "Brews");
  }

  @Test
  void theNearestRulesWinAndAYesIsToOneFile() {
    notebook().answering("Go", "yes");
    write(repository.resolve("week/AGENTS.md"), "Use spaces.");
    notebook().ok("Go");
    assertThat(system()).doesNotContain("Use tabs", "Use spaces");
    notebook().answering("Go", "yes");
    assertThat(system()).endsWith("Use spaces.").doesNotContain("Use tabs");
    write(lessons.resolve("AGENTS.md"), "Use both.");
    notebook().ok("Go");
    assertThat(system()).endsWith("Use both.").doesNotContain("Use spaces");
  }

  @Test
  void nothingOutsideARepositoryIsOffered() throws IOException {
    Files.delete(repository.resolve("AGENTS.md"));
    Files.createSymbolicLink(repository.resolve("AGENTS.md"), home.resolve("AGENTS.md"));
    assertThat(notebook().ok("Go").text()).doesNotContain("AGENTS.md");
    Files.delete(repository.resolve(".git"));
    assertThat(notebook().ok("Go").text()).doesNotContain("iagent trust");
  }

  @Test
  void aLessonFromElsewhereReplaysWithNoQuestionAndAlsoAfterAYes() throws IOException {
    model.will(text("As recorded."));
    agent.ok("%record lesson.jsonl");
    agent.ok("Go");
    Files.copy(file("lesson.jsonl"), lessons.resolve("lesson.jsonl"));
    Notebook reader = start(lessons, Map.of());
    reader.ok("%replay --strict lesson.jsonl");
    assertThat(reader.ok("Go").text()).contains("As recorded.").doesNotContain("AGENTS.md");
    notebook().answering("Go", "yes");
    reader = start(lessons, Map.of());
    reader.ok("%replay --strict lesson.jsonl");
    assertThat(reader.ok("Go").text()).contains("As recorded.");
  }

  @Test
  void aSkillThatOptsOutIsForItsOwnerAlone() {
    write(
        "skills/ship/SKILL.md",
        "---\ndescription: Deploys\ndisable-model-invocation: true\n---\nPush.");
    agent.ok("Go");
    assertThat(model.toolsOffered()).doesNotContain("get_skill");
    write("skills/tea/SKILL.md", "---\ndescription: Brews\ndisable-model-invocation: false\n---\n");
    model.will(call("get_skill", "skill_name", "ship"));
    agent.ok("Go on");
    assertThat(model.lastSent("tool")).contains("There is no skill ship");
    assertThat(model.request(-1).toString()).contains("Brews").doesNotContain("Deploys");
    assertThat(agent.ok("%skill").text()).contains("Hidden from the model");
    assertThat(agent.ok("%skill ship").text()).contains("Push.");
  }
}
