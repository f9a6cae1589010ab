"""Right and wrong answers to each exercise. They are kept out of the learners' folder."""

from typing import NamedTuple


class Answers(NamedTuple):
    """What goes in the cell tagged "answer". A list of cells is run one after another."""

    right: list
    wrong: list  # Each with the number of the first check that it fails, whose hint is for it.


def varied(solution, other, *slips):
    """A solution, another way to it, and slips in the first: (check, right text, wrong text)."""
    assert all(old in solution for _, old, _ in slips)
    wrong = [(check, solution.replace(old, new)) for check, old, new in slips]
    return Answers([solution, other], wrong)


ANGLE = "%tool edit_file path=flower.py old_str=137.5 new_str=99"
NAME = "%tool edit_file path=flower.py old_str=flower.svg new_str=mine.svg"
DOTS = "%tool edit_file path=flower.py old_str=301 new_str=101"
SIZE = "%tool edit_file path=flower.py old_str=8.5 new_str=6"
DRAW = "!python3 flower.py"
SUM = "Use the calculator to work out 25 times 4 plus 15."
RULERS = "We sold 23 rulers at 0.85. Write the takings to tuesday.txt."
LEAP = "Write leap.py, with is_leap(year)."
POWER = r"!printf '\n\ndef power(a, b):\n    return a**b\n' >> calculator.py"
POWER_TEST = r'''
%tool edit_file path=test_calculator.py old_str="multiply, " new_str="multiply, power, "
%tool edit_file path=test_calculator.py old_str="add(2, 3), 5" new_str="power(2, 3), add(3, 5)"'''
OWN_POWER_TEST = """
%%tool write_file path=test_calculator.py
import unittest, calculator
class Test(unittest.TestCase):
    def test_power(self):
        assert calculator.power(3, 2) == 9"""
UNTIL = """%agent --fresh --until "python3 -c 'import leap; assert not leap.is_leap(1900)'"\n"""
MEMORY = "var memory = MessageWindowChatMemory.withMaxMessages(10);"
REMEMBERING = f"""
Assistant remembering(ChatModel model) {{
  {MEMORY}
  return AiServices.builder(Assistant.class)
      .chatModel(model).tools(new Shop()).chatMemory(memory).build();
}}"""
REFUSAL = '%fork 2 --result "Refused. Find another way." --check "contains 150" --apply'
UNCHECKED = REFUSAL.replace(' --check "contains 150"', "")

ANSWERS = {
    "01": Answers(
        [
            f"{ANGLE}\n{NAME}\n{DRAW}",
            f"{ANGLE.replace('99', '137.6')}\n{DOTS}\n{NAME}\n{DRAW}",
            [ANGLE, f"{ANGLE}\n{NAME}", f"{ANGLE}\n{NAME}\n{DRAW}"],
        ],
        [
            (1, f"{ANGLE}\n{DRAW}"),
            (1, f"{ANGLE}\n{DRAW}\n!cp flower.svg mine.svg"),
            (2, f"{NAME}\n{DRAW}"),
            (2, f"{NAME}\n{DRAW}\n{ANGLE}"),
            (2, f"{DOTS}\n{NAME}\n{DRAW}"),
            (2, f"{SIZE}\n{NAME}\n{DRAW}"),
        ],
    ),
    "02": varied(
        f"%agent --fresh --max-steps 2 {SUM}",
        f"%agent --max-steps=2 --fresh\n{SUM} ",
        (1, "steps 2", "steps 1"),
        (2, "steps 2", "steps 3"),
        (2, "--max-steps 2 ", ""),
    ),
    "03": Answers(
        [
            f"%agent --as clerk --fresh {RULERS}",
            '%tool write_file path=tuesday.txt content="Takings: 19.550."',
        ],
        [
            (1, "%tool calculator expression=23*0.85"),
            (2, "%tool write_file path=tuesday.txt content=19.559"),
            (2, "%tool write_file path=tuesday.txt content=119.55"),
            (3, f"%agent --fresh --as clerk {RULERS}"),
        ],
    ),
    "04": varied(
        "%note --category project_info The deadline is Friday.",
        '%tool record_note category=project_info content="deadline: Friday, not Monday"',
        (1, "--category project_info ", ""),
        (1, "The deadline", "The end"),
        (1, "Friday", "soon"),
        (2, "Friday", "Monday, not Friday"),
        (2, "Friday", "not Friday"),
        (2, "Friday", "Friday or Monday"),
    ),
    "05": varied(
        POWER + POWER_TEST,
        POWER.replace("a**b", "pow(a, b)") + OWN_POWER_TEST,
        (1, "a**b", "a^b"),
        (2, POWER_TEST, ""),
    ),
    "06": varied(
        '''%%python
@tool
def count_letter(text: str, letter: str):
    """Counts how often a letter is in a text."""
    return text.lower().count(letter.lower())''',
        '''%%python
@tool
def count_letter(text: str, letter: str):
    """Use it to count letters."""
    return f"{sum(each.upper() == letter.upper() for each in text)} times"''',
        (1, "text.lower()", "text"),
        (1, "letter.lower()", '"r"'),
        (2, "Counts how often a letter is in a text.", "Say here what it does."),
        (2, "Counts how often a letter is in a text.", "x"),
    ),
    "07": varied(
        """%tool atomic_mass symbol=Na
%tool atomic_mass symbol=Cl
%%tool write_file path=salt.md
Aim: to weigh a mole of salt. Method: we added the atomic masses. Result: 58.44 g.""",
        r"!printf '# Aim\nSalt\n# Method\nAdded\n# Result\n22.99 + 35.45 = 58.440g\n' > salt.md",
        (1, "58.44", "58"),
        (2, "Method", "How"),
        (2, "we added the atomic masses.", ""),
        (3, "58.44 g", "58.44"),
    ),
    "08": Answers(
        ["%undo\n%undo", "%undo\n%undo\n%undo\n%redo"],
        [(2, "%undo"), (1, "%undo\n" * 3), (3, "!echo 4711 > locker.txt")],
    ),
    "09": varied(
        UNTIL + LEAP,
        f"""!printf 'from leap import *\\nexit(is_leap(1900))' > t.py
%agent --until "python3 t.py" --fresh {LEAP}""",
        (1, "assert not", "print(1);"),
        (1, "1900", "2023"),
        (2, "assert not", "exit(1);"),
    ),
    "10": varied(
        "%knowledge add materials/notices\n%tool search_knowledge query=vegetarian",
        "%knowledge add materials/notices\n%tool search_knowledge query=menu",
        (1, "%knowledge add materials/notices\n", ""),
        (1, "vegetarian", "meatless"),
    ),
    "11": varied(
        '%%tool write_file path=judge.sh\ngrep -qx 27 "$1"',
        '%%tool write_file path=judge.sh\n[[ $(cat "$1") == 27 ]]',
        (1, "grep -qx 27", "test -s"),
        (2, "-qx", "-q"),
        (3, "-qx", "-qw"),
        (3, 'grep -qx 27 "$1"', 'test "$1" = right.txt'),
    ),
    "12": varied(
        """def chat(messages, text, model=llm):
    messages.append({"role": "user", "content": text})
    reply = model(messages)
    messages.append(reply.message)
    return reply.text""",
        """def chat(messages, text, model=llm):
    asked = dict(role="user", content=text)
    answer = model(messages + [asked]).text
    messages += [asked, dict(role="assistant", content=answer)]
    return answer""",
        (1, "return reply.text", "return reply"),
        (2, "messages.append(reply.message)", "pass"),
        (2, "append(reply.message)", "append(reply.text)"),
        (3, "return reply.text", "return model(messages[:-1]).text"),
    ),
    "13": varied(
        """def safe_call(call):
    try:
        return run_call(call)
    except Exception as error:
        return {"role": "tool", "tool_call_id": call.id, "content": f"Error: {error!r}"}""",
        """def safe_call(call):
    try:
        text = str(TOOLS[call.name](**call.arguments))
    except Exception as error:
        text = f"Error in {call.name}: {error}"
    return dict(content=text, role="tool", tool_call_id=call.id)""",
        (1, "return run_call(call)", "run_call(call)"),
        (2, "Exception", "(KeyError, TypeError)"),
        (2, "call.id", '"c1"'),
        (3, ": {error!r}", ""),
    ),
    "14": varied(
        r"""def parse(text):
    found = re.search(r"(?i)action:\s*(\w+)\s*\[(.*)\]", text)
    return (found[1].lower(), found[2].strip()) if found else None""",
        """def parse(text):
    for line in text.splitlines():
        if line.lower().startswith("action:"):
            name, rest = line[7:].split("[", 1)
            return [name.strip().lower(), rest.rsplit("]", 1)[0].strip()]""",
        (1, " if found else None", ""),
        (2, ".lower()", ""),
        (3, "(.*)", "(.*?)"),
    ),
    "15": varied(
        """def improve(text, criticise, revise, rounds=3):
    for _ in range(rounds):
        fault = criticise(text)
        if fault is None:
            break
        text = revise(text, fault)
    return text""",
        """def improve(text, criticise, revise, rounds=3):
    fault = rounds and criticise(text)
    return improve(revise(text, fault), criticise, revise, rounds - 1) if fault else text""",
        (1, "break", "pass"),
        (2, "text = revise", "better = revise"),
        (2, "revise(text, fault)", "revise(text, 1)"),
        (3, "range(rounds)", "range(3)"),
    ),
    "16": varied(
        """def trim(messages, turns):
    starts = [place for place, each in enumerate(messages) if each["role"] == "user"]
    if turns == 0:
        return messages[:1]
    return messages[:1] + messages[starts[-turns:][0]:]""",
        """def trim(messages, turns):
    rest = messages[1:]
    while rest and (sum(m["role"] == "user" for m in rest) > turns or rest[0]["role"] != "user"):
        rest = rest[1:]
    return [messages[0], *rest]""",
        (1, "messages[:1] + ", ""),
        (2, "starts[-turns:][0]", "-2 * turns"),
        (3, "[-turns:][0]", "[-turns]"),
        (
            3,
            "return messages[:1] + messages[starts[-turns:][0]:]",
            "del messages[1:starts[-turns:][0]]; return messages",
        ),
        (4, "turns == 0", "False"),
    ),
    "17": varied(
        """@before_tool
def guard(call):
    if call.name not in ("read_file", "write_file"):
        return "Not allowed."
    path = call.arguments["path"]
    if call.name == "write_file" and not Path(path).resolve().is_relative_to(Path.cwd() / "out"):
        return "Write in out."
""",
        """import os
@before_tool
def guard(call):
    inside = os.path.normpath(call.arguments.get("path", "")).startswith("out/")
    return None if call.name == "read_file" or (call.name == "write_file" and inside) else "No."
""",
        (1, 'not in ("read_file", "write_file")', 'in ("bash", "edit_file")'),
        (1, 'return "Write in out."', 'return "Write in out."\n    return True'),
        (1, 'return "Not allowed."', "return True"),
        (1, 'return "Not allowed."', 'return ""'),
        (2, 'return "Write in out."', "return False"),
        (3, 'Path(path).resolve().is_relative_to(Path.cwd() / "out")', '"out/" in path'),
        (3, 'is_relative_to(Path.cwd() / "out")', 'parts.count("out")'),
        (4, "def guard(call):", 'def guard(call):\n    path = call.arguments["path"]'),
    ),
    "18": varied(
        """def search(wanted, vectors, k=2, least=0.3):
    scores = [cosine(wanted, vector) for vector in vectors]
    best = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
    return [place for place in best[:k] if scores[place] >= least]""",
        """def search(wanted, vectors, k=2, least=0.3):
    scored = sorted((-cosine(wanted, vector), n) for n, vector in enumerate(vectors))
    return tuple(n for score, n in scored if -score >= least)[:k]""",
        (1, ", reverse=True", ""),
        (1, "cosine(wanted, vector)", "sum(x * y for x, y in zip(wanted, vector))"),
        (1, "best[:k]", "best[:2]"),
        (2, " if scores[place] >= least", ""),
        (2, ">= least", "> least"),
        (3, "[place for", "[scores.index(scores[place]) for"),
    ),
    "19": varied(
        r"""def correct(answer, expected):
    numbers = re.findall(r"-?\d+(?:\.\d+)?", answer.replace(",", ""))
    return bool(numbers) and float(numbers[-1]) == float(expected)""",
        r"""def correct(answer, expected):
    for number in reversed(re.findall(r"-?\d[\d,]*\.?\d*", answer)):
        return float(number.replace(",", "")) == float(expected)
    return False""",
        (1, "numbers[-1]", "numbers[0]"),
        (2, '.replace(",", "")', ""),
        (2, "float(numbers[-1])", "int(float(numbers[-1]))"),
        (2, "float(expected)", "int(expected)"),
        (3, "bool(numbers) and ", ""),
    ),
    "20": varied(
        '''@tool
def discount(total: float, percent: float) -> float:
    """Takes a discount off.

    Args:
        total: The price
        percent: Out of 100
    """
    return total * (1 - percent / 100)''',
        """from smolagents import Tool
class Discount(Tool):
    name, description, output_type = "discount", "Takes a discount off.", "number"
    inputs = {name: {"type": "number", "description": name} for name in ("total", "percent")}
    def forward(self, total, percent):
        return total - total * percent / 100
discount = Discount()""",
        (1, "(1 - percent / 100)", "percent / 100"),
        (1, "percent / 100", "int(percent) / 100"),
        (2, "@tool\n", ""),
        (2, "total: float", "total: int"),
    ),
    "21": varied(
        """money = (sales["units"] - sales["returned"]) * sales["price"]
net = money.groupby(sales["shop"]).sum()""",
        """net = {}
for _, shop, _, sold, each, back in sales.itertuples():
    net[shop] = net.get(shop, 0) + (sold - back) * each""",
        (1, '.groupby(sales["shop"]).sum()', ""),
        (2, ' - sales["returned"]', ""),
    ),
    "22": varied(
        """boolean stuck(List<String> calls) {
  int n = calls.size();
  if (n < 3) return false;
  String last = calls.get(n - 1);
  return last.equals(calls.get(n - 2)) && last.equals(calls.get(n - 3));
}""",
        """boolean stuck(List<String> calls) {
  int n = calls.size();
  return n >= 3 && new HashSet<>(calls.subList(n - 3, n)).size() == 1;
}""",
        (1, " && last.equals(calls.get(n - 3))", ""),
        (1, "last.equals(calls.get(n - 2)) && ", ""),
        (2, "last.equals", "last == "),
        (3, "n < 3", "n <= 3"),
        (3, "if (n < 3) return false;", ""),
    ),
    "23": Answers(
        [
            """Assistant remembering(ChatModel model) {
  return AiServices.builder(Assistant.class)
      .chatModel(model)
      .systemMessageProvider(id -> "You serve in a shop.")
      .chatMemoryProvider(id -> MessageWindowChatMemory.builder().id(id).maxMessages(10).build())
      .tools(List.of(new Shop()))
      .build();
}""",
            REMEMBERING,
        ],
        [
            (1, REMEMBERING.replace(".tools(new Shop())", "")),
            (2, REMEMBERING.replace(".chatMemory(memory)", "")),
            (2, REMEMBERING.replace("(10)", "(100)")),
            (2, REMEMBERING.replace("(10)", "(9)")),
            (3, MEMORY + REMEMBERING.replace(MEMORY, "")),
        ],
    ),
    "24": Answers(
        [REFUSAL, '%fork 2 --hint "Keep the other days." --model human --apply'],
        [
            (1, UNCHECKED.replace("fork 2", "fork 1")),
            (1, UNCHECKED.replace("fork 2", "fork 3")),
            (1, REFUSAL.replace(" --apply", "")),
            (2, r"!printf 'Monday 40\nTuesday 25\nWednesday 50\n' >> takings.txt"),
        ],
    ),
}

# What the Chinese lessons have in place of these words, in the order of replacing.
IN_CHINESE = {
    "flower.py": "画花.py",
    "flower.svg": "花.svg",
    "mine.svg": "新图.svg",
    SUM: "用计算器算一算 25 乘 4 再加 15。",
    RULERS: "今天卖了 23 把尺子，每把 0.85 元。把收入写进 周二.txt。",
    "tuesday.txt": "周二.txt",
    "project_info": "项目信息",
    "deadline": "截止日期",
    "not Friday": "不是周五",
    "not Monday": "不是周一",
    "Monday,": "周一，",
    " or Monday": "或周一",
    "Friday": "星期五",
    "Say here what it does.": "在这里写明它的用途。",
    "Aim": "目的",
    "Method": "方法",
    "Result": "结果",
    LEAP: "写一个 leap.py，里面有判断闰年的 is_leap(year)。",
    "vegetarian": "素食",
    "menu": "菜单",
    '"units"': '"数量"',
    '"returned"': '"退货"',
    '"price"': '"单价"',
    '"shop"': '"门店"',
    "Refused. Find another way.": "不行，换个办法。",
    "Keep the other days.": "前几天的账要留着。",
    r"Monday 40\nTuesday 25\nWednesday 50": r"周一 40\n周二 25\n周三 50",
    "takings.txt": "收入.txt",
}

# What a learner types into the prompts of the cell that has these words.
TYPED = {
    "--step We sold": ["", "edit path=monday.txt"],
    "--step 今天": ["", "edit path=周一.txt"],
    "Tidy up": ["yes", "no, those are my drafts"],
    "收拾一下": ["是", "否，那是我的草稿"],
    "--fresh --as clerk We": ["%tool write_file path=tuesday.txt content=19.55", "Done."],
    "--fresh --as clerk 今天": ["%tool write_file path=周二.txt content=19.55", "好了。"],
    "23 rulers": [
        "%tool calculator expression=23*0.85",
        "%tool write_file path=tuesday.txt content=19.55",
        "The takings are 19.55.",
    ],
    "23 把尺子": [
        "%tool calculator expression=23*0.85",
        "%tool write_file path=周二.txt content=19.55",
        "收入是 19.55 元。",
    ],
    "Keep the other days": ['%tool bash command="echo Thu 35 >> takings.txt"', "It is 150."],
    "前几天的账": ['%tool bash command="echo 周四35元 >> 收入.txt"', "合计150元。"],
}
