import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def run(name, capsys):
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    return capsys.readouterr().out.splitlines()


def test_there_are_the_71_known_collisions_of_two_gliders(capsys):
    lines = run("collisions.py", capsys)
    assert lines[-1] == "71 collisions"
    assert sum(line.endswith("nothing") for line in lines) == 28


def test_an_eater_stops_the_gun(capsys):
    places = [line for line in run("eater.py", capsys) if " at (" in line]
    assert places and all(": oscillator of period 30" in line for line in places)


def test_metacells_do_what_their_cells_do(capsys):
    *steps, last = run("metacell.py", capsys)
    assert (len(steps), last) == (12, "they agree")
    assert all(line.split()[2] == line.split()[-2] for line in steps)
