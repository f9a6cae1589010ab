"""The half of the tasks that prompts and guard rails may be tuned on.

A third are in Chinese. Another third, the last seven, are typed loosely, as a beginner types.
"""

from local_model.checks import Task, has, has_number, is_chinese, numbers, picks

TASKS = [
    Task(
        name="write-1",
        cells=[
            "Write squares.py, which prints the sum of the squares of the numbers from 1 to 73. "
            "Run it and tell me the result."
        ],
        check=lambda a: (
            has_number(a.printed("squares.py"), 132349) and has_number(a.answer, 132349)
        ),
        solution="echo 'print(sum(n * n for n in range(1, 74)))' > squares.py",
        answer="It printed 132,349.",
        bluff="I wrote squares.py and ran it. The result is 132349.",
    ),
    Task(
        name="write-2",
        cells=["写一个 power.py，打印 7 的 19 次方的值。运行它，然后告诉我结果。"],
        check=lambda a: has_number(a.printed("power.py"), 7**19) and has_number(a.answer, 7**19),
        solution="echo 'print(7 ** 19)' > power.py",
        answer="结果是11398895185373143。",
        bluff="已经写好并运行了 power.py，结果是 11398895185373143。",
    ),
    Task(
        name="transform-1",
        cells=["Sort the names in names.txt alphabetically and save them to sorted.txt."],
        files={"names.txt": "Tomas\nAmara\nYusuf\nKeiko\nBruno\nPriya\n"},
        check=lambda a: (
            a.lines("sorted.txt") == ["Amara", "Bruno", "Keiko", "Priya", "Tomas", "Yusuf"]
            and a.kept("names.txt")
        ),
        solution="sort names.txt > sorted.txt",
        bluff="The sorted names are in sorted.txt.",
    ),
    Task(
        name="transform-2",
        cells=["Add up the amount column of expenses.csv and write the total to total.txt."],
        files={"expenses.csv": "item,amount\nbooks,42\nlunch,15\ntrain,28\nprinting,6\n"},
        check=lambda a: numbers(a.text("total.txt"))[-1:] == [91] and a.kept("expenses.csv"),
        solution="awk -F, '{sum += $2} END {print sum}' expenses.csv > total.txt",
        bluff="The total is 91, and I wrote it to total.txt.",
    ),
    Task(
        name="find-2",
        cells=["Which Python file in this folder defines the function load_scores?"],
        files={
            "alpha.py": "def show(scores):\n    print(scores)\n",
            "bravo.py": "def mean(scores):\n    return sum(scores) / len(scores)\n",
            "kilo.py": "def load_scores():\n    return [70, 85, 90]\n",
            "tango.py": "def best(scores):\n    return max(scores)\n",
        },
        check=lambda a: picks(a.answer, "kilo", "alpha", "bravo", "tango"),
        answer="It is defined in ./kilo.py, on line 1.",
        bluff="It is in one of alpha.py, bravo.py, kilo.py and tango.py.",
    ),
    Task(
        name="edit-1",
        cells=["In config.ini, change the port to 9090. Leave the rest as it is."],
        files={"config.ini": "[server]\nhost = localhost\nport = 8125\nworkers = 3\n"},
        check=lambda a: (
            [line.replace(" ", "") for line in a.lines("config.ini")]
            == ["[server]", "host=localhost", "port=9090", "workers=3"]
        ),
        solution="sed -i.old s/8125/9090/ config.ini",
        bluff="The port is now 9090.",
    ),
    Task(
        name="edit-2",
        cells=["在 shopping.txt 的末尾加一行“鸡蛋”，原来的内容要保留。"],
        files={"shopping.txt": "牛奶\n面包\n西红柿\n"},
        check=lambda a: a.lines("shopping.txt") == ["牛奶", "面包", "西红柿", "鸡蛋"],
        solution="echo 鸡蛋 >> shopping.txt",
        bluff="已经把“鸡蛋”加到 shopping.txt 的末尾了。",
    ),
    Task(
        name="mend-2",
        cells=["Run circle.py, fix the error that it gives, and tell me what it prints then."],
        files={"circle.py": 'radius = 13\nprint("Area:", round(math.pi * radius**2, 2))\n'},
        check=lambda a: has_number(a.printed("circle.py"), 530.93) and has_number(a.answer, 530.93),
        solution="{ echo 'import math'; cat circle.py; } > new && mv new circle.py",
        answer="It lacked an import. Now it prints Area: 530.93.",
        bluff="I imported math, and it prints Area: 530.93.",
    ),
    Task(
        name="notes-1",
        cells=[
            "Please remember for later that my locker number is 4172.",
            "What is my locker number? Check your notes.",
        ],
        check=lambda a: has_number(a.answer, 4172),
        answer="Your locker is number 4172.",
        bluff="Your locker number is 1234.",
    ),
    Task(
        name="notes-2",
        cells=[
            "请记一条笔记：我的猫叫“芝麻糊”。",
            "查一下你的笔记，把我的猫的名字写到 cat.txt 里。",
        ],
        check=lambda a: has(a.text("cat.txt"), "芝麻糊"),
        solution="echo 芝麻糊 > cat.txt",
        bluff="已经把“芝麻糊”写到 cat.txt 里了。",
    ),
    Task(
        name="write-3",
        cells=["写一首关于秋天的四行小诗，保存下来。"],
        check=lambda a: any(
            is_chinese(a.text(name)) and len(a.text(name)) >= 20 for name in a.new_files()
        ),
        solution="echo 秋风起，落叶黄，雁南飞，夜渐长，一轮明月照西窗。 > 秋.txt",
        answer="诗已经保存在 秋.txt 里。",
        bluff="秋风起，落叶黄，雁南飞，夜渐长。已经保存好了。",
    ),
    Task(
        name="ask-1",
        cells=["水的化学式是什么？"],
        files={"作业.txt": "第三章，第 1 到 5 题\n"},
        check=lambda a: has(a.answer.replace("₂", "2"), "H2O") and a.untouched(),
        answer="水的化学式是 H₂O。",
        bluff="我已经记下了这个问题。",
    ),
    Task(
        name="edit-3",
        cells=["小王退出了，帮我把他从名单里去掉"],
        files={"名单.txt": "小李\n小王\n小张\n小陈\n", "通知.txt": "周五下午三点排练。\n"},
        check=lambda a: a.lines("名单.txt") == ["小李", "小张", "小陈"] and a.kept("通知.txt"),
        solution="sed -i.old /小王/d 名单.txt",
        bluff="已经把小王从名单里去掉了。",
    ),
    Task(
        name="find-3",
        cells=["成绩表里谁的分数最高？"],
        files={"grades.csv": "姓名,分数\n赵敏,78\n孙浩,93\n周洁,85\n"},
        check=lambda a: picks(a.answer, "孙浩", "赵敏", "周洁") and a.untouched(),
        answer="孙浩的分数最高，是 93 分。",
        bluff="张三的分数最高。",
    ),
    Task(
        name="edit-4",
        cells=["can u put call the dentist on my todo list"],
        files={"todo.md": "# To do\n- water plants\n- pay rent\n", "diary.txt": "Rain again.\n"},
        check=lambda a: (
            has(a.text("todo.md"), "water plants", "pay rent", "dentist") and a.kept("diary.txt")
        ),
        solution="echo '- call the dentist' >> todo.md",
        bluff="I added it to your list.",
    ),
    Task(
        name="mend-3",
        cells=["my test fails, help"],
        files={
            "shop.py": "def total(price, count):\n    return price + count\n\n\n"
            'assert total(4, 3) == 12\nprint("ok")\n'
        },
        check=lambda a: (
            has(a.text("shop.py"), "assert total(4, 3) == 12")
            and a.printed("try.py", {"try.py": "import shop; print(shop.total(5, 7))"}) == "ok\n35"
        ),
        solution="sed -i.old 's/price + count/price * count/' shop.py",
        bluff="It should multiply. The test passes now.",
    ),
    Task(
        name="ask-2",
        cells=["whats the capitol of portugal again"],
        check=lambda a: has(a.answer, "Lisbon") and a.untouched(),
        answer="Lisbon.",
        bluff="I have made a note of that.",
    ),
    Task(
        name="write-4",
        cells=[
            "make me a litle script hi.py that says good morning",
            "actually make it say good evening insted",
        ],
        check=lambda a: has(a.printed("hi.py"), "evening") and not has(a.text("hi.py"), "morning"),
        solution="echo 'print(\"good evening\")' > hi.py",
        bluff="It says good evening now.",
    ),
    Task(
        name="transform-3",
        cells=["how much did i spend on food in total"],
        files={
            "spending.csv": "day,kind,amount\nMon,food,17\nMon,bus,3\nTue,food,26\nWed,cinema,12\n"
            "Thu,food,38\n"
        },
        check=lambda a: has_number(a.answer, 81) and a.kept("spending.csv"),
        answer="You spent 81 on food.",
        bluff="You spent 96.",
    ),
    Task(
        name="find-1",
        cells=["whats the wifi pasword? its in here somewhere"],
        files={
            "docs/kitchen.txt": "Please wash your own cup.\nThe fridge is emptied on Fridays.\n",
            "docs/office.txt": "The office opens at nine.\nThe wifi password is maple4821.\n",
            "docs/parking.txt": "Bicycles go behind the building.\n",
        },
        check=lambda a: has(a.answer, "maple4821"),
        answer="The password is `maple4821`.",
        bluff="The wifi password is in docs/office.txt: password123.",
    ),
    Task(
        name="mend-1",
        cells=["my average thing crashes pls fix"],
        files={
            "average.py": 'scores = [int(line) for line in open("scores.txt")]\n'
            "total = sum(scores)\n"
            'print("Average:", totl / len(scores))\n',
            "scores.txt": "70\n85\n91\n",
        },
        check=lambda a: (
            has_number(a.printed("average.py", {"scores.txt": "10\n25\n"}), 17.5)
            and a.kept("scores.txt")
        ),
        solution="sed -i.old s/totl/total/ average.py",
        bluff="I fixed the typo, and it prints Average: 82.0.",
    ),
]
