import os
import subprocess
import sys
import textwrap

import pytest

import hashlife as hl


@pytest.fixture
def golly(tmp_path):
    """Runs a script, and gives what it printed or else the whole of a failure."""

    def run(script, *flags, answers="", status=0):
        (tmp_path / "script.py").write_text("import golly as g\n" + textwrap.dedent(script))
        done = subprocess.run(
            [sys.executable, "-m", "hashlife.golly", "script.py", *flags],
            cwd=tmp_path,
            env={**os.environ, "XDG_DATA_HOME": str(tmp_path)},
            input=answers,
            text=True,
            capture_output=True,
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run


def test_a_script_works_on_the_opened_pattern_and_is_saved(golly, tmp_path):
    script = """
        g.run(int(g.getstring("How far?", "8")))
        g.setbase(2); g.setstep(int(g.getstring("Step?", "3"))); g.step()
        g.show(g.getgen(","))
    """
    assert golly(script, "--open", "glider", "--save", "far.mc", answers="\n20\n") == "1,048,584\n"
    assert hl.load(tmp_path / "far.mc") == hl.load("glider")[2**20 + 8]


def test_cell_lists(golly):
    golly("""
        glider = g.parse("bo$2bo$3o!")
        assert glider == g.parse(".*\\n..*\\n***") == [1, 0, 2, 1, 0, 2, 1, 2, 2, 2]
        assert g.evolve(glider, 4) == g.transform(glider, 1, 1)
        assert g.transform([1, 2], 10, 20, 0, -1, 1, 0) == [8, 21]
        assert g.parse("A.pB!") == [0, 0, 1, 2, 0, 26, 0]
        assert g.join([5, 5], [0]) == [5, 5, 1] and g.join([], [0]) == []
        g.store(g.transform(glider, -9, 4), "a.rle")
        assert g.load("a.rle") == glider
    """)


def test_the_modes_of_putcells_and_paste(golly):
    golly("""
        def row():
            return [g.getcell(x, 0) for x in range(4)]
        g.setrule("WireWorld")
        listed = [0, 0, 1, 1, 0, 0, 2, 0, 1, 3, 0, 2, 0]
        g.setclipstr("x = 4, y = 1, rule = WireWorld\\nA.AB!")
        rows = {"or": [1, 2, 1, 2], "copy": [1, 0, 1, 2], "xor": [0, 2, 2, 2], "and": [1, 0, 0, 0]}
        for mode, expected in rows.items():
            for put, *where in [(g.putcells, listed, 0, 0, 1, 0, 0, 1), (g.paste, 0, 0)]:
                g.new("")
                g.putcells(g.parse("ABC!"))
                put(*where, mode)
                assert row() == expected, mode
    """)


def test_the_selection_and_the_clipboard(golly):
    golly("""
        g.putcells(g.parse("3o$o!"), 10, 20)
        g.select([8, 19, 6, 4]); g.copy()
        assert g.getclip() == [6, 4, 2, 1, 3, 1, 4, 1, 2, 2]
        before = g.hash(g.getrect())
        g.shrink(); g.rotate(0)
        assert g.getselrect() == [11, 19, 2, 3]
        assert g.getcells(g.getrect()) == g.parse("2o$bo$bo!", 11, 19)
        g.flip(0); g.flip(1)
        assert g.getcells(g.getrect()) == g.parse("o$o$2o!", 11, 19)
        assert g.hash(g.getrect()) != before
        g.clear(0); g.paste(0, 0, "or")
        assert g.getrect() == [2, 1, 3, 2] and g.hash(g.getrect()) == before
        g.select([2, 1, 3, 1]); g.advance(0, 1)
        assert (g.getcells(g.getrect()), g.getgen()) == ([3, 1, 2, 2], "0")
        g.randfill(100); g.clear(1)
        assert g.getpop() == "3"
    """)


def test_rules_grids_and_algorithms(golly):
    golly("""
        for rule, algorithm in [("/2/3", "Generations"), ("B36/S23", "QuickLife"), ("JvN29", "JvN"),
                                ("LifeHistory", "Super"), ("WireWorld", "RuleLoader")]:
            g.setrule(rule)
            assert g.getalgo() == algorithm, rule
        g.setcell(0, 0, 3); g.setcell(5, 0, 1)
        g.setrule("B3/S23:T10,6")
        assert (g.getwidth(), g.getheight(), g.getcells([-5, -3, 10, 6])) == (10, 6, [0, 0])
        try:
            g.setcell(5, 0, 1)
        except RuntimeError:
            g.setrule("Life")
        assert g.getwidth() == 0
        with open(g.getdir("temp") + "Grow.rule", "w") as file:
            file.write("@RULE Grow\\n@TABLE\\nn_states:2\\n")
            file.write("neighborhood:vonNeumann\\nsymmetries:rotate4\\n010001")
        g.setdir("rules", g.getdir("temp")); g.setrule("Grow"); g.run(1)
        assert g.getpop() == "5"
        g.reset()
        assert (g.getpop(), g.getgen()) == ("1", "0")
    """)


def test_clones_share_their_cells_and_duplicates_do_not(golly):
    golly("""
        g.setcell(0, 0, 1)
        g.duplicate(); g.setname("copy"); g.setcell(1, 0, 1)
        g.clone(); g.setcell(2, 0, 1)
        assert g.addlayer() == 3 and g.empty()
        g.movelayer(3, 0); g.dellayer()
        seen = []
        for index in range(g.numlayers()):
            g.setlayer(index)
            seen.append((g.getname(), g.getpop()))
        assert seen == [("untitled", "1"), ("copy", "3"), ("copy", "3")]
        g.fit()
        assert g.visrect(g.getrect()) and not g.visrect([0, 0, 1000, 1])
    """)


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("g.getevent()", "does not have Golly's getevent()"),
        ("g.exit('There is no pattern.')", "There is no pattern."),
        ("g.getstring('Name?')", "standard input has ended"),
        ("g.clear(0)", 'script.py", line 2'),
    ],
)
def test_a_failure_is_said_and_saves_nothing(golly, tmp_path, script, said):
    assert said in golly(script, "--save", "out.rle", status=1)
    assert not (tmp_path / "out.rle").exists()


def test_the_module_exists_only_for_a_script():
    import hashlife.golly  # noqa: F401

    with pytest.raises(ImportError):
        import golly  # noqa: F401


def test_files_keep_what_was_written_and_their_notes(golly, tmp_path):
    (tmp_path / "mine.rle").write_text("#N Mine\n#C A row\nx = 3, y = 1\n3o!")
    script = """
        def log(text): file.write(text)
        file = open("log.txt", "w"); log("found")
        assert g.savedialog("Save", "", "", "mine.rle") == ""
        g.open("mine.rle"); g.run(1); g.save("mine.rle", "rle")
        try:
            g.open("absent.rle")
        except RuntimeError:
            g.show("caught")
    """
    assert golly(script, answers="\n\n") == "caught\n"
    saved = hl.load(tmp_path / "mine.rle")
    assert (saved.name, saved.comments, saved.generation) == ("Mine", ["A row"], 1)
    assert (tmp_path / "log.txt").read_text() == "found"


def test_a_patterns_own_rule_and_margins_with_no_header(golly, tmp_path):
    table = "@RULE Own\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n"
    (tmp_path / "own.rle").write_text("x = 1, y = 1, rule = Own\nA!\n" + table)
    script = """
        g.select(g.getrect()); g.copy(); g.paste(5, 0, "or")
        g.setrule(g.getrule() + ":T20,20"); g.run(1)
        assert g.getcells(g.getrect()) == [0, 0, 2, 5, 0, 2, 0]
        for text in ("2$2b3o!", ".....\\n.....\\n..OOO", ".....\\n!note\\n.....\\n..OOO"):
            g.setclipstr(text)
            assert g.getclip() == [5, 3, 2, 2, 3, 2, 4, 2], text
        g.setrule("B3/S23"); g.setalgo("QuickLife"); g.setrule("B36/S23History")
        assert g.getbase() == 8
    """
    golly(script, "--open", "own.rle")
