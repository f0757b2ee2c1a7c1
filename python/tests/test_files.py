import pickle
import struct

import pytest

import hashlife as hl

GLIDER = hl.load("glider")
GROW = "@RULE Grow\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n"


def test_names_apgcodes_and_files_load(tmp_path, monkeypatch):
    assert "glider" in hl.builtin_names() and GLIDER.name == "Glider"
    assert hl.load("xq4_153").apgcode() == GLIDER.apgcode() == "xq4_153"
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider").write_text("2o$2o!\n\nx = 3, y = 1\n3o!\n")
    assert [p.population for p in hl.load_all("glider")] == [4, 3]
    with pytest.warns(UserWarning):
        assert hl.load("glider", rule="B36/S23").rule == "B36/S23"


def test_errors_name_the_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="nothing.rle"):
        hl.load(tmp_path / "nothing.rle")
    with pytest.raises(OSError, match="no-folder"):
        GLIDER.save(tmp_path / "no-folder" / "g.rle")
    with pytest.raises(OSError, match="no-folder"):
        GLIDER.render(tmp_path / "no-folder" / "g.png")
    (tmp_path / "bad.rle").write_text("x = 3, y = 3, rule = B3/S9\no!")
    with pytest.raises(ValueError, match="bad.rle"):
        hl.load(tmp_path / "bad.rle")


@pytest.mark.parametrize("name", ["g.rle", "g.mc", "g.mc.gz", "g.lif"])
def test_a_saved_pattern_comes_back(tmp_path, name):
    pattern = GLIDER.shift(-40, 7)
    pattern.save(tmp_path / name, comments=["a comment"])
    again = hl.load(tmp_path / name)
    assert (again, again.comments) == (pattern, ["a comment"])
    assert hl.Pattern((tmp_path / name).read_bytes()) == pattern


def test_text_comes_back():
    later = GLIDER.advance(10)
    assert hl.Pattern(later.rle()).generation == 10
    assert hl.Pattern(later.rle()) == hl.Pattern(later.text("mc")) == later


def test_a_pickle_carries_its_rule_file(tmp_path):
    (tmp_path / "Grow.rule").write_text(GROW)
    (tmp_path / "seed.rle").write_text("x = 1, y = 1, rule = Grow\no!")
    seed = hl.load(tmp_path / "seed.rle")
    stored = pickle.dumps(seed)
    (tmp_path / "Grow.rule").unlink()
    assert pickle.loads(stored) == seed
    assert pickle.loads(stored).advance(1).population == 5


def test_pictures_have_the_size_asked_for(tmp_path):
    GLIDER.advance(2**80).render(tmp_path / "g.png", size=(90, 70), theme="light")
    assert struct.unpack(">II", (tmp_path / "g.png").read_bytes()[16:24]) == (90, 70)
    assert GLIDER._repr_png_().startswith(b"\x89PNG")
    GLIDER.render(tmp_path / "g.gif", size=(90, 70))
    assert (tmp_path / "g.gif").read_bytes()[:10] == b"GIF89a" + struct.pack("<HH", 90, 70)
    GLIDER.render(tmp_path / "g.txt", region=(0, 1, 3, 2))
    assert (tmp_path / "g.txt").read_text() == "..O\nOOO\n"
    hl.load("diehard").plot(tmp_path / "d.csv", 130)
    assert (tmp_path / "d.csv").read_text().splitlines()[-1].startswith("130,0,")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("g.jpg", {}),
        ("g.png", {"frames": 3}),
        ("g.png", {"scale": 0}),
        ("g.png", {"size": (0, 5)}),
        ("g.gif", {"fps": 0}),
        ("g.gif", {"theme": "mauve"}),
    ],
)
def test_a_refused_picture_leaves_no_file(tmp_path, name, options):
    with pytest.raises(ValueError):
        GLIDER.render(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_save_that_would_change_the_pattern_is_refused(tmp_path):
    odd = hl.load("acorn", rule="B026/S1").advance(7)
    with pytest.raises(ValueError, match="odd generation.*use RLE"):
        odd.save(tmp_path / "odd.lif")
    assert not list(tmp_path.iterdir())


def test_apgcodes_are_catagolues(tmp_path):
    ship = hl.Pattern("2A$2B$2C!", rule="StarWars")
    assert ship.apgcode() == ship.identify().apgcode == "xq1_11_66_22"
    with pytest.warns(UserWarning, match="names no rule"):
        ship.save(tmp_path / "ship.apg")
    for source in "xq1_11_66_22", tmp_path / "ship.apg":
        assert hl.load(source, rule="StarWars") == ship
