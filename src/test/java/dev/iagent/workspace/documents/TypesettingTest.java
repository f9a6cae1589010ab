package dev.iagent.workspace.documents;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TypesettingTest {
  @Test
  void wordsGetTheLettersThatTheyAreTypedWith() {
    assertThat(Typesetting.undo("e\uFB03cient cafe\u0301 \u2F42\u2ED3 x²"))
        .isEqualTo("efficient café 文长 x²");
  }

  @Test
  void hyphensAndGapsStay() {
    String text = "anna-\nmaria@example.com 甲 男 是 优";
    assertThat(Typesetting.undo(text)).isEqualTo(text);
  }
}
