import json
import subprocess
import sys

import cv2
import pytest

import lipmodel
from lipmodel.cli import main
from lipmodel.training import corpus, evaluation
from tests import faces


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    frames = {
        "a": faces.talking("a"),
        "b": faces.talking("b"),
        "thrice": faces.talking("a") * 3,
        "still": faces.still(),
    }
    return {name: str(faces.write(folder / f"{name}.mp4", frames[name])) for name in frames}


def test_segment_prints_json_and_draws_its_plot(videos, tmp_path, capsys):
    assert main(["segment", videos["thrice"], "--json", "--plot", str(tmp_path / "p.png")]) == 0
    found = json.loads(capsys.readouterr().out)
    assert len(found["speech"]) == len(found["utterances"]) == 3
    assert found["utterances"][0]["start"] == pytest.approx(faces.SPEECH[0], abs=0.2)
    assert cv2.imread(str(tmp_path / "p.png")).std() > 10


def test_compare_exits_0_for_any_verdict_and_splits_repetitions(videos, capsys):
    assert main(["compare", videos["a"], videos["thrice"], "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["outcome"], found["references"]) == ("match", 3)
    assert main(["compare", videos["a"], videos["a"]]) == 0
    assert capsys.readouterr().out.startswith("The lips matched")
    assert main(["compare", videos["b"], videos["a"]]) == 0
    assert capsys.readouterr().out.startswith("The lips did not match")


def test_check_gives_both_verdicts_for_a_typed_phrase(capsys):
    clip = next(c for c in corpus.listed(faces.corpus()) if c.speaker == "s5")
    said = " ".join(word.text.upper() if len(word.text) == 1 else word.text for word in clip.words)
    assert main(["check", str(clip.path), said, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["probability"] > 0.5 and found["sound"]["probability"] > 0.5
    assert len(found["sound"]["sounds"]) == len(lipmodel.sounds(said, "en"))
    assert main(["check", str(clip.path), "my mummy made a jumper for me"]) == 0
    lips, *_, sound = (x for x in capsys.readouterr().out.splitlines() if "probability" in x)
    assert "matched" not in lips and sound.startswith("The sound did not match")


def test_check_judges_a_silent_video_by_its_lips_and_names_an_unknown_word(videos, capsys):
    assert main(["check", videos["a"], "Niamh /n-ee-v/", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["outcome"] != "match" and "sound" not in found
    assert main(["check", videos["a"], "hello zzxqj"]) == 2
    assert "“zzxqj”" in capsys.readouterr().err


def test_unusable_input_is_one_line_that_names_the_file(videos):
    command = [sys.executable, "-m", "lipmodel", "compare", videos["a"], videos["still"]]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert "still.mp4" in line and "no lip movement" in line


@pytest.mark.parametrize("command", ["train", "evaluate"])
@pytest.mark.parametrize(
    ("index", "cause"),
    [
        (None, "index.csv cannot be read"),
        ("a,b\n1,2\n", "needs the columns"),
        ("set,speaker,file,text,start_s,end_s\ngrid,s1,gone.mp4,bin,0,1\n", "gone.mp4"),
        ("set,speaker,file,text,start_s,end_s\ngrid,s5,index.csv,bin,0,1\n", "training speakers"),
    ],
)
def test_a_bad_corpus_is_named(command, index, cause, tmp_path, capsys):
    if index:
        (tmp_path / "index.csv").write_text(index)
    assert main([command, str(tmp_path), "--cache", str(tmp_path / "cache")]) == 2
    assert cause in capsys.readouterr().err


def test_evaluate_reports_the_outcomes_and_the_papers_tables(tmp_path, capsys):
    header, *rows = faces.corpus("index.csv").read_text().splitlines()
    speakers = ("s2", "s4", "s5", "s30")
    kept = [[row for row in rows if row.startswith(f"grid,{s},")][: 6 * 4] for s in speakers]
    (tmp_path / "index.csv").write_text("\n".join([header, *(r for some in kept for r in some)]))
    (tmp_path / "grid").symlink_to(faces.corpus("grid"))
    assert main(["evaluate", str(tmp_path), "--cache", str(tmp_path / "cache"), "--json"]) == 0
    tables = json.loads(capsys.readouterr().out)
    assert "right praised" in evaluation.as_text(tables).splitlines()[1]
    one_take, lesson = tables.pop("outcomes")
    assert lesson["trials"] == 2 * one_take["trials"]
    for row in (one_take, lesson):
        right = [row[f"right {name}"] for name in ("praised", "unsure", "failed")]
        assert sum(right) == pytest.approx(100, abs=0.2)
        assert row["right praised"] > row["wrong praised"]
    assert [len(tables[name]) for name in ("segmentation", "recognition")] == [4, 6]
    for rows in tables.values():
        *published, ours = (row["accuracy"] for row in rows if row["test"] == "independent")
        assert ours > max(published)


def test_a_broken_opencv_is_explained():
    script = (
        "import sys, lipmodel.cli\n"
        "class Broken:\n"
        "    def find_spec(self, name, *_):\n"
        "        if name == 'cv2': raise ImportError('libGL.so.1: cannot open shared object')\n"
        "sys.meta_path.insert(0, Broken())\n"
        "sys.exit(lipmodel.cli.main(['segment', 'a.mp4']))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert "pip install --force-reinstall --no-deps opencv-python-headless" in done.stderr
