"""Files as people really have them, through read_file, @path, grep and %knowledge alike."""

import datetime
import re
import zipfile

import docx
import openpyxl
import pptx
import pytest
from fake_model import call
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

CHINESE = (
    "姓名,城市,备注\n张三,北京,今年的销售额比去年增加了很多\n李四,上海,客户对产品的质量非常满意\n"
)
FRENCH = "Le café de l’hôtel coûte 3 €, et la crème brûlée est déjà prête.\n"


def write_word(path):
    document = docx.Document()
    document.add_heading("报告", 1)
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ("城市", "销量", "北京", "12"), strict=True):
        cell.text = text
    document.save(path)


def write_excel(path, rows=1):
    book = openpyxl.Workbook()
    book.active.append(["城市", None, "电话", "日期"])
    for n in range(rows):
        book.active.append(["北京", None, 138001380001 + n, datetime.date(2026, 1, 2)])
    book.save(path)


def write_slides(path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "报告"
    slide.shapes.add_table(1, 2, 0, 0, 99, 99).table.cell(0, 0).text = "北京"
    deck.save(path)


def encoded(text, encoding):
    return lambda path: path.write_bytes(text.encode(encoding))


@pytest.mark.parametrize(
    ("name", "write", "word", "line"),
    [
        ("gbk.csv", encoded(CHINESE, "gbk"), "北京", "张三,北京"),
        ("wide.txt", encoded(CHINESE, "utf-16"), "北京", "张三,北京"),
        ("latin.txt", encoded(FRENCH, "cp1252"), "café", "l’hôtel coûte 3 €"),
        ("marked.py", encoded("mark = '\ufffd'", "utf-8"), "mark", "mark = '\ufffd'"),
        ("a.docx", write_word, "北京", "| 北京 | 12 |"),
        ("a.xlsx", write_excel, "北京", "北京,,138001380001,2026-01-02"),
        ("a.pptx", write_slides, "北京", "| 北京 |"),
    ],
)
def test_every_road_gives_the_same_text(shared_agent, shared_model, name, write, word, line):
    folder = shared_agent.cwd / name.replace(".", "-")
    folder.mkdir()
    write(folder / name)
    path = f"{folder.name}/{name}"
    is_guess = name in ("gbk.csv", "latin.txt")
    for cell in (
        f"%tool read_file path={path}",
        f"%tool grep pattern={word} path={folder.name}",
        f"%knowledge add {folder.name}\n%tool search_knowledge query={word}",
    ):
        text = shared_agent.run(cell).text
        assert (line in text, "is assumed" in text) == (True, is_guess)
    shared_agent.run(f"%knowledge remove {path}")
    assert ("is assumed" in shared_agent.run(f"%agent --fresh See @{path}").text) == is_guess
    sent = shared_model.sent("user")[0]
    assert (line in sent, "is assumed" in sent) == (True, is_guess)


def test_an_edit_changes_no_other_byte(shared_agent):
    file = shared_agent.cwd / "edit.csv"
    file.write_bytes(CHINESE.encode("gbk"))
    shared_agent.run("%tool edit_file path=edit.csv old_str=北京 new_str=南京")
    assert file.read_bytes() == CHINESE.replace("北京", "南京").encode("gbk")
    file.write_bytes(FRENCH.encode("cp1252"))
    assert (
        "lacks a character"
        in shared_agent.run("%tool edit_file path=edit.csv old_str=café new_str=茶").text
    )


def test_an_encoding_that_is_assumed_is_named_and_another_can_be_given(shared_agent):
    (shared_agent.cwd / "ru.txt").write_bytes("Привет, как дела?".encode("cp1251"))
    for cell in (
        "%tool read_file path=ru.txt",
        "%tool grep pattern=Привет path=ru.txt",
        "See @ru.txt",
    ):
        assert "encoding=" in shared_agent.run(cell).text
    assert "Привет" in shared_agent.run("%tool read_file path=ru.txt encoding=cp1251").text
    assert "no encoding named" in shared_agent.run("%tool read_file path=ru.txt encoding=x").text


def test_a_damaged_or_swelling_document_is_refused(shared_agent):
    for name, size in (("damaged", 1), ("swelling", 201)):
        with (
            zipfile.ZipFile(
                shared_agent.cwd / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1
            ) as z,
            z.open("word/document.xml", "w") as part,
        ):
            part.writelines(b" " * 1_000_000 for _ in range(size))
    assert "damaged Office file" in shared_agent.run("%tool read_file path=damaged").text
    assert "unpacks to over 200 MB" in shared_agent.run("%tool read_file path=swelling").text


def test_a_long_table_a_folder_and_a_slip_in_a_mention(agent, model, tmp_path):
    (tmp_path / "data").mkdir()
    write_excel(tmp_path / "data/sales.xlsx", 3000)
    result = agent.run(
        "See @data/sales.xlsx, @data/ and @data/sale.xlsx, not me@x.com or @property."
    )
    [sent] = model.sent("user")
    assert len(sent) < 2000
    assert "3,000 rows" in sent
    assert "电话: numbers from 138001380001 to 138001383000" in sent
    assert "[Attached folder: data/]\nsales.xlsx" in sent
    assert "a profile" in result.text
    assert (
        result.text.count("There is no") == result.text.count("Did you mean data/sales.xlsx") == 1
    )


def test_a_long_skill_and_a_saved_output_are_reached_whole(agent, model, tmp_path):
    (tmp_path / "skills/long").mkdir(parents=True)
    body = "".join(f"Rule {n}.\n" for n in range(7000))
    (tmp_path / "skills/long/SKILL.md").write_text(f"---\ndescription: For C #9 code\n---\n{body}")
    model.will(call("get_skill", skill_name="long"), "Done.")
    agent.run("Go.")
    assert body.strip() in model.sent("tool")[0]
    assert "For C #9 code" in str(model.requests[-1]["tools"])
    assert (
        ":12345:12345"
        in agent.run("!seq 20000\n%tool grep pattern=^12345$ path=.iagent/output").text
    )


def test_a_workbook_keeps_durations_shares_and_formulas(shared_agent):
    book = openpyxl.Workbook()
    book.active.append(["private"])
    sheet = book.create_sheet("Shown")
    book.active.sheet_state = "hidden"
    sheet.append(["took", "share", "sum"])
    sheet.append([datetime.timedelta(hours=30), 0.125, "=B2*2"])
    sheet["A2"].number_format, sheet["B2"].number_format = "[h]:mm", "0%"
    book.save(shared_agent.cwd / "forms.xlsx")
    text = shared_agent.run("%tool read_file path=forms.xlsx").text
    assert ("[Sheet Sheet (hidden)]" in text, "30:00,13% (0.125),=B2*2" in text) == (True, True), (
        text
    )
    assert "1. 30:00" in shared_agent.run("%%compare fake --cases forms.xlsx\n{{took}}").text


def test_a_word_file_keeps_powers_merged_columns_numbers_and_its_header(shared_agent):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    for words in ("Count 10", "Stop"):
        item = document.add_paragraph(words)
        item._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = 5
        item._p.pPr.numPr.get_or_add_ilvl().val = 0
    document.paragraphs[0].add_run("6").font.superscript = True
    table = document.add_table(1, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text, table.cell(0, 2).text = "a", "c"
    document.save(shared_agent.cwd / "forms.docx")
    text = shared_agent.run("%tool read_file path=forms.docx").text
    assert all(part in text for part in ("Draft", "1. Count 10^{6}", "2. Stop", "| a |  | c |")), (
        text
    )


def test_slides_come_in_the_order_of_the_talk_with_notes_and_charts(shared_agent):
    deck = pptx.Presentation()
    for n in range(12):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = f"Title {n}"
    slide.notes_slide.notes_text_frame.text = "Smile"
    data = CategoryChartData()
    data.categories = ["Q1", "Q2", "Q3"]
    data.add_series("Sales", (10, None, 30))
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 99, 99, data)
    order = deck.slides._sldIdLst
    order.insert(0, order[-1])
    deck.save(shared_agent.cwd / "talk.pptx")
    text = shared_agent.run("%tool read_file path=talk.pptx").text
    assert re.findall(r"Title (\d+)", text) == [str(n) for n in (11, *range(11))]
    for part in ("[Slide 12 of 12]", "[Notes: Smile]", "Sales: Q1 = 10; Q2; Q3 = 30"):
        assert part in text


def test_the_user_is_told_of_a_workbooks_merges_strikes_and_totals(shared_agent, shared_model):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [("region", "sales"), *[("North", 1)] * 3000, ("合计", 3000)]:
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    sheet["B2"].font = openpyxl.styles.Font(strike=True)
    book.save(shared_agent.cwd / "doubts.xlsx")
    shown = shared_agent.run("%agent --fresh See @doubts.xlsx").text
    for doubt in ("merged over several rows", "struck out", "row 3001 may be a total"):
        assert doubt in shown
        assert doubt in shared_model.sent("user")[0]
