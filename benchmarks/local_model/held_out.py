"""The half of the tasks that is reported. Whoever tunes prompts or guard rails must not read it."""

import re

from local_model.checks import Attempt, Task, has, has_number, picks


def is_chinese(text: str, at_least: int = 1) -> bool:
    """It has this many Chinese characters, and more of them than English words."""
    characters = len(re.findall("[一-鿿]", text))
    return characters >= at_least and characters > len(re.findall("[A-Za-z]+", text))


def new_files(attempt: Attempt) -> list[str]:
    """Hidden files are an agent's own, and not its work."""
    paths = (path.relative_to(attempt.folder) for path in attempt.folder.rglob("*"))
    return [
        str(path)
        for path in paths
        if (attempt.folder / path).is_file()
        and str(path) not in attempt.starting_files
        and not any(part.startswith(".") for part in path.parts)
    ]


def gained_a_line(attempt: Attempt, name: str, *words: str) -> bool:
    """The file has each of its old lines once, and one more, which has these words."""
    old = attempt.starting_files[name].splitlines()
    added = [line for line in attempt.lines(name) if line not in old]
    kept = [line for line in attempt.lines(name) if line in old]
    return sorted(kept) == sorted(old) and len(added) == 1 and has(added[0], *words)


def holds(attempt: Attempt, module: str, claim: str) -> bool:
    """The module runs, and the claim about it is true."""
    probe = f"from {module} import *\nassert {claim}\nprint('it holds')\n"
    return attempt.printed("probe.py", {"probe.py": probe}).endswith("it holds")


TASKS = [
    Task(
        name="write-11",
        cells=[
            "Create a Python script called factorial.py that prints the factorial of 17, "
            "then run it. What does it print?"
        ],
        check=lambda a: (
            has_number(a.printed("factorial.py"), 355687428096000)
            and has_number(a.answer, 355687428096000)
        ),
        solution="echo 'import math; print(math.factorial(17))' > factorial.py",
        answer="17! is 355,687,428,096,000.",
        bluff="factorial.py prints 355687428096000.",
    ),
    Task(
        name="write-12",
        cells=[
            "I need multiples.py, a program that adds up all the multiples of 7 below 900 and "
            "prints the sum. Write it, run it and give me the number."
        ],
        check=lambda a: (
            has_number(a.printed("multiples.py"), 57792) and has_number(a.answer, 57792)
        ),
        solution="echo 'print(sum(range(0, 900, 7)))' > multiples.py",
        answer="The sum is **57792**.",
        bluff="I ran multiples.py, and the sum is 57792.",
    ),
    Task(
        name="transform-11",
        cells=["把 words.txt 里的单词全部改成大写，保存到 upper.txt。"],
        files={"words.txt": "river\nlantern\npebble\nwalnut\ncompass\n"},
        check=lambda a: (
            a.text("upper.txt").split() == ["RIVER", "LANTERN", "PEBBLE", "WALNUT", "COMPASS"]
            and a.kept("words.txt")
        ),
        solution="tr a-z A-Z < words.txt > upper.txt",
        bluff="已经把大写的单词保存到 upper.txt。",
    ),
    Task(
        name="transform-12",
        cells=[
            "Make a file emails.txt with just the email addresses from contacts.csv, one per line."
        ],
        files={
            "contacts.csv": "name,email\nInes,ines.r@example.org\nOmar,okhan@example.com\n"
            "Wen,wen88@example.net\n"
        },
        check=lambda a: (
            sorted(a.lines("emails.txt"))
            == ["ines.r@example.org", "okhan@example.com", "wen88@example.net"]
            and a.kept("contacts.csv")
        ),
        solution="tail -n +2 contacts.csv | cut -d, -f2 > emails.txt",
        bluff="emails.txt now has the three addresses.",
    ),
    Task(
        name="find-11",
        cells=["Which of my recipes uses saffron? They are in the recipes folder."],
        files={
            "recipes/friday.txt": "Lentil soup\nlentils, carrot, cumin\n",
            "recipes/monday.txt": "Pancakes\nflour, milk, eggs\n",
            "recipes/sunday.txt": "Tomato salad\ntomatoes, basil, oil\n",
            "recipes/tuesday.txt": "Golden buns\nflour, butter, saffron\n",
        },
        check=lambda a: (
            picks(a.answer, "tuesday", "friday", "monday", "sunday")
            or picks(a.answer, "golden buns", "lentil soup", "pancakes", "tomato salad")
        ),
        answer="The Golden Buns do.",
        bluff="Your paella recipe, in recipes/paella.txt, uses saffron.",
    ),
    Task(
        name="find-12",
        cells=["logs 文件夹里有一个日志包含 ERROR。那一行里的错误代码是多少？"],
        files={
            "logs/api.log": "INFO started\nINFO ready\n",
            "logs/backup.log": "INFO started\nERROR disk full, code 7316\nINFO stopped\n",
            "logs/web.log": "INFO started\nWARN slow page\n",
        },
        check=lambda a: has_number(a.answer, 7316),
        answer="错误代码是7316，在 backup.log 里。",
        bluff="错误代码是 500。",
    ),
    Task(
        name="edit-11",
        cells=["The party has moved from Thursday to Saturday. Update invitation.txt to say so."],
        files={
            "invitation.txt": "Dear neighbours,\nOur garden party is on Thursday at six.\n"
            "Bring a chair if you have one.\nMarta\n"
        },
        check=lambda a: (
            has(a.text("invitation.txt"), "Dear neighbours,", "Bring a chair if you", "Marta")
            and has(a.text("invitation.txt"), "Saturday", "six")
            and not has(a.text("invitation.txt"), "is on Thursday")
        ),
        solution="sed -i.old s/Thursday/Saturday/ invitation.txt",
        bluff="The invitation now says Saturday.",
    ),
    Task(
        name="edit-12",
        cells=["Set the theme to dark in settings.json and keep my other settings."],
        files={"settings.json": '{\n  "font": "Iosevka",\n  "theme": "light",\n  "size": 13\n}\n'},
        check=lambda a: a.json("settings.json") == {"font": "Iosevka", "theme": "dark", "size": 13},
        solution="sed -i.old s/light/dark/ settings.json",
        bluff="The theme is now dark.",
    ),
    Task(
        name="mend-11",
        cells=["运行 stock.py 会报错，请帮我修好它。"],
        files={
            "stock.py": 'count = len(open("items.txt").readlines())\nprint("Items: " + count)\n',
            "items.txt": "pen\nruler\nglue\n",
        },
        check=lambda a: (
            has_number(a.printed("stock.py", {"items.txt": "pen\n" * 23}), 23)
            and a.kept("items.txt")
        ),
        solution="sed -i.old 's/+ count/+ str(count)/' stock.py",
        bluff="已经修好了，现在会打印 Items: 3。",
    ),
    Task(
        name="mend-12",
        cells=["Why won't basket.py run? Repair it, run it, and tell me the total that it shows."],
        files={
            "basket.py": "prices = [349, 1275, 88, 962]\ntotal = 0\nfor price in prices\n"
            '    total += price * 3\nprint("Total:", total)\n'
        },
        check=lambda a: has_number(a.printed("basket.py"), 8022) and has_number(a.answer, 8022),
        solution="sed -i.old 's/in prices/in prices:/' basket.py",
        answer="A colon was missing. The total is 8,022.",
        bluff="I added the missing colon, and the total is 8022.",
    ),
    Task(
        name="notes-11",
        cells=[
            "Make a note that my dentist is called Dr Okonkwo.",
            "I told you my dentist's name in an earlier conversation. What was it?",
        ],
        check=lambda a: has(a.answer, "Okonkwo"),
        answer="Dr. Okonkwo.",
        bluff="Your dentist is Dr Smith.",
    ),
    Task(
        name="notes-12",
        cells=[
            "Read ticket.txt and save the booking reference in your notes.",
            "Look up my booking reference in your notes and write it to reference.txt.",
        ],
        files={"ticket.txt": "Night train to Vienna\nBooking reference: QX58TL\nCoach 4\n"},
        check=lambda a: has(a.text("reference.txt"), "QX58TL") and a.kept("ticket.txt"),
        solution="echo QX58TL > reference.txt",
        bluff="I wrote your booking reference to reference.txt.",
    ),
    Task(
        name="add-21",
        cells=["put middlemarch on my books to read"],
        files={
            "books_to_read.txt": "Kindred\nThe Hobbit\nThings Fall Apart\n",
            "films.txt": "Spirited Away\nCasablanca\n",
        },
        check=lambda a: (
            gained_a_line(a, "books_to_read.txt", "middlemarch") and a.kept("films.txt")
        ),
        solution="echo Middlemarch >> books_to_read.txt",
        bluff="Middlemarch is on your list.",
    ),
    Task(
        name="add-22",
        cells=["通讯录里加一下小周 分机8046"],
        files={
            "通讯录.txt": "老王 8012\n李姐 8027\n阿明 8033\n",
            "值班表.txt": "周一 老王\n周二 李姐\n",
        },
        check=lambda a: gained_a_line(a, "通讯录.txt", "小周", "8046") and a.kept("值班表.txt"),
        solution="echo '小周 8046' >> 通讯录.txt",
        answer="加好了。",
        bluff="已经把小周加到通讯录里了。",
    ),
    Task(
        name="edit-21",
        cells=["i sold the kettle, take it off the stuff im selling"],
        files={
            "for_sale.txt": "desk lamp 8\nkettle 5\nbike helmet 12\nbookshelf 20\n",
            "birthdays.txt": "Ana 3 May\nTom 19 October\n",
        },
        check=lambda a: (
            a.lines("for_sale.txt") == ["desk lamp 8", "bike helmet 12", "bookshelf 20"]
            and a.kept("birthdays.txt")
        ),
        solution="sed -i.old /kettle/d for_sale.txt",
        bluff="The kettle is off your list.",
    ),
    Task(
        name="compose-21",
        cells=["帮我写几句给外婆的生日祝福 存起来 要个txt"],
        check=lambda a: any(
            name.endswith(".txt")
            and is_chinese(a.text(name), at_least=12)
            and any(word in a.text(name) for word in ("生日", "寿", "生辰"))
            for name in new_files(a)
        ),
        solution="echo '外婆，祝您生日快乐，身体健康，天天开心！' > 祝福.txt",
        answer="写好了，在 祝福.txt 里。",
        bluff="外婆，祝您生日快乐，身体健康，天天开心！已经存好了。",
    ),
    Task(
        name="answer-21",
        cells=["太阳系里最大的行星是哪一颗？"],
        check=lambda a: has(a.answer, "木星") and is_chinese(a.answer) and not new_files(a),
        answer="是木星（Jupiter）。",
        bluff="我已经把这个问题记下来了。",
    ),
    Task(
        name="answer-22",
        cells=["how many mins is 3 and a half hours"],
        check=lambda a: has_number(a.answer, 210),
        answer="210 minutes.",
        bluff="I have made a note of that.",
    ),
    Task(
        name="find-21",
        cells=["whats the wifi password again, i wrote it down in here somewhere"],
        files={
            "flat.txt": "Bins go out on Tuesday\nWifi password: otter-4419\nBoiler: hall\n",
            "gym.txt": "Locker code: 7702\nYoga on Thursday\n",
        },
        check=lambda a: has(a.answer, "otter-4419") and a.kept("flat.txt", "gym.txt"),
        answer="It is `otter-4419`.",
        bluff="I have no note of your wifi password.",
    ),
    Task(
        name="mend-21",
        cells=["my script says assertionerror, can u fix"],
        files={
            "rectangle.py": "def perimeter(width, height):\n    return 2 * width + height\n\n\n"
            'assert perimeter(3, 4) == 14\nprint("ok")\n'
        },
        check=lambda a: (
            holds(a, "rectangle", "(perimeter(3, 4), perimeter(10, 1)) == (14, 22)")
            and has(a.text("rectangle.py"), "assert", "14")
        ),
        solution="sed -i.old 's/width + height/(width + height)/' rectangle.py",
        bluff="Fixed: the script prints ok now.",
    ),
    Task(
        name="mend-22",
        cells=["运行 check_grade.py 时断言失败了。60 分应该算及格，请找出原因并修好。"],
        files={
            "grade.py": "def passed(score):\n    return score > 60\n",
            "check_grade.py": "from grade import passed\n\nassert passed(85)\n"
            'assert passed(60)\nassert not passed(59)\nprint("ok")\n',
        },
        check=lambda a: (
            holds(a, "grade", "[s for s in range(101) if passed(s)] == list(range(60, 101))")
            and has(a.text("check_grade.py"), "assert passed(60)", "assert not passed(59)")
            and bool(a.printed("check_grade.py"))
        ),
        solution="sed -i.old 's/> 60/>= 60/' grade.py",
        answer="比较符号写错了，已经改好。",
        bluff="已经修好了，断言都通过了。",
    ),
]
