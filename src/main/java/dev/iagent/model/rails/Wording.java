package dev.iagent.model.rails;

import java.util.regex.Pattern;

/**
 * What follows a task and each result. A small model replies in the language that it has read last,
 * so this is in the task's.
 */
record Wording(
    String afterTask,
    String task,
    String next,
    String rewrite,
    String afterLooking,
    String afterFailure,
    String howToMend) {
  private static final Wording ENGLISH =
      new Wording(
          "",
          "The task: ",
          "Next in your plan: %s",
          "Next: write_file, with the file's whole text after the change.",
          "Nothing has been changed. If the task needs a change or more facts, call a tool. Else %s.",
          "Make a new plan.",
          " To mend code, read the file that has the mistake, edit it, and run again.");
  private static final Wording CHINESE =
      new Wording(
          "\n（用中文。任务里的文件名要照抄，不要翻译。）",
          "任务：",
          "计划的下一步：%s（用中文）",
          "下一步：write_file，写出改动之后的完整内容。",
          "还没有改动任何文件。如果任务需要改动或更多信息，就调用工具，否则 %s。（用中文）",
          "请重新计划。（用中文）",
          "要修代码，就先读出错的文件，改正，再运行。");
  private static final Pattern HAN = Pattern.compile("\\p{IsHan}");
  private static final Pattern KANA = Pattern.compile("[\\p{IsHiragana}\\p{IsKatakana}]");
  private static final Pattern OTHER_WORD =
      Pattern.compile("[\\p{L}&&[^\\p{IsHan}]][\\p{L}./_&&[^\\p{IsHan}]]*+");

  /** Chinese, if the task has more Chinese characters than other words, and is not Japanese. */
  static Wording of(String task) {
    boolean isChinese =
        HAN.matcher(task).results().count() > OTHER_WORD.matcher(task).results().count()
            && !KANA.matcher(task).find();
    return isChinese ? CHINESE : ENGLISH;
  }
}
