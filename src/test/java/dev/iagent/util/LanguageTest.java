package dev.iagent.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class LanguageTest {

  @Test
  void theDefaultFollowsTheLocale() {
    assertThat(
            Language.ofLocale(
                Map.of("LC_ALL", "C.UTF-8", "USER_LC_ALL", "${LC_ALL}", "LANG", "zh_CN.UTF-8")))
        .isEqualTo(Language.ZH);
    assertThat(Language.ofLocale(Map.of("USER_LC_ALL", "en_GB", "LANG", "zh_CN")))
        .isEqualTo(Language.EN);
  }

  @Test
  void aTemplateIsTranslatedWholeAndItsArgumentsStayAsTheyAre() {
    assertThat(Language.ZH.say(Text.of("Did you mean {0}?", "Step 1. $1 {0}")))
        .isEqualTo("你是不是想写 Step 1. $1 {0}？");
  }

  @Test
  void aTextAmongTheArgumentsIsTranslatedToo() {
    Text both = Text.of("Answer").then(Text.of("Did you mean {0}?", Text.of("Files")));
    assertThat(Language.ZH.say(both)).isEqualTo("回答你是不是想写 文件？");
    assertThat(Language.EN.say(both)).isEqualTo("Answer Did you mean Files?");
  }

  @Test
  void aCountDecidesTheNextPlural() {
    assertThat(Text.of("{#0} step(s), {#1} call(s) on port {2}", 1, 1200L, 8080))
        .hasToString("1 step, 1,200 calls on port 8080");
  }
}
