"""A model solution to each exercise, kept out of notebooks/ so that learners are not handed it."""

# What goes in the cell tagged "answer".
SOLUTIONS = {
    "01": """%tool edit_file path=flower.py old_str=137.5 new_str=99
%tool edit_file path=flower.py old_str=flower.svg new_str=mine.svg
!python3 flower.py""",
    "02": "%agent --fresh --max-steps 2 Use the calculator to work out 25 times 4 plus 15.",
    "03": "%agent --as clerk --fresh We sold 23 rulers at 0.85. Write the takings to tuesday.txt.",
    "04": "%note --category project_info The deadline is Friday.",
    "05": r"""!printf '\n\ndef power(a, b):\n    return a**b\n' >> calculator.py
%tool edit_file path=test_calculator.py old_str="multiply, " new_str="multiply, power, "
%tool edit_file path=test_calculator.py old_str="add(2, 3), 5" new_str="power(2, 3), add(3, 5)"
!python3 -m unittest""",
    "06": '''%%python
@tool
def count_letter(text: str, letter: str):
    """Counts how often a letter is in a text."""
    return text.lower().count(letter.lower())''',
    "07": """%tool atomic_mass symbol=Na
%tool atomic_mass symbol=Cl
%tool calculator expression=22.99+35.45
%%tool write_file path=salt.md
Aim: to weigh a mole of salt. Method: we added the atomic masses. Result: 58.44 g.""",
    "08": "%undo\n%undo",
    "09": """%agent --fresh --until "python3 -c 'import leap; assert not leap.is_leap(1900)'"
Write leap.py, with is_leap(year).""",
    "10": "%knowledge add notices\n%tool search_knowledge query=vegetarian",
    "11": '%%tool write_file path=judge.sh\ngrep -qx 27 "$1"',
    "zh/01": """%tool edit_file path=画花.py old_str=137.5 new_str=99
%tool edit_file path=画花.py old_str=花.svg new_str=我的花.svg
!python3 画花.py""",
    "zh/02": "%agent --fresh --max-steps 2 用计算器算一算 25 乘 4 再加 15。",
    "zh/03": "%agent --as clerk --fresh 今天卖了 23 把尺子，每把 0.85 元。把收入写进 周二.txt。",
    "zh/04": "%note --category 项目信息 项目的截止日期是周五。",
}

# What a learner types into the prompts of the cell that has these words.
TYPED = {
    "--step We sold": ["", "edit path=monday.txt"],
    "--step 今天": ["", "edit path=周一.txt"],
    "Tidy up": ["yes", "no, those are my drafts"],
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
}
