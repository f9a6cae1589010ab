package dev.iagent.tool.approval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Person;
import dev.iagent.tool.approval.Verdict.Decision;
import dev.iagent.util.Text;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerdictTest {
  private record Typist(Queue<String> answers) implements Person {
    Typist(String... answers) {
      this(new ArrayDeque<>(List.of(answers)));
    }

    @Override
    public boolean isPresent() {
      return true;
    }

    @Override
    public String ask(Text prompt, Echo echo) {
      return answers.remove();
    }
  }

  private static Verdict after(String... answers) {
    return Verdict.ask(new Typist(answers), Text.of("Allow?"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"y", "Ｙｅｓ！", "ok, go ahead", "yep, thanks", "好的，继续吧", "同意"})
  void aYesAllowsOnce(String answer) {
    assertThat(after(answer).decision()).isEqualTo(Decision.ONCE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "yes, always", "Always allow.", "always yes", "是，总是", "始终允许"})
  void alwaysIsUnderstoodBesideAYes(String answer) {
    assertThat(after(answer).decision()).isEqualTo(Decision.ALWAYS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"yes but keep a", "yse", "yes?", "no problem", "always ask", "不知道", "好像不对"})
  void anUnclearAnswerIsAskedAgainAndIsTheReasonOfANo(String answer) {
    assertThat(after(answer, "yes").decision()).isEqualTo(Decision.ONCE);
    assertThat(after(answer, "no")).isEqualTo(new Verdict(Decision.REFUSED, answer));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                  | ''
          No.                 | ''
          no, Keep Ａ          | Keep Ａ
          no need             | no need
          no, ../data is mine | no, ../data is mine
          don't touch it      | don't touch it
          不要 删除            | 不要 删除
          别删我的论文          | 别删我的论文
          """)
  void aRefusalKeepsThePersonsWords(String answer, String reason) {
    assertThat(after(answer)).isEqualTo(new Verdict(Decision.REFUSED, reason));
  }

  @Test
  void aQuestionOfYesOrNoIsAskedAgainToo() {
    assertThat(new Typist("maybe", "好").agrees(Text.of("Keep it?"))).isTrue();
    assertThat(new Typist("yes but", "").agrees(Text.of("Keep it?"))).isFalse();
  }
}
