"""`closeup eval positions`."""

import gzip
import json

import pytest
from click.testing import CliRunner

from closeup.cli.eval_positions import positions
from closeup.domain import Invalid
from closeup.presence.replay import read_fixes

TRACES = """trace,t,lat,lon,accuracy,speed,mode
walker,1700000000,47.37,8.54,5,1.2,walk
driver,1600000000,1.28,103.84,10,14,vehicle
walker,1700000060,47.371,8.54,5,,walk
lost,1700000000,10,10,1500,,walk
"""


def test_each_fix_gets_an_estimate_from_its_own_trace_and_the_modes_are_scored(tmp_path):
    (traces := tmp_path / "traces.csv.gz").write_bytes(gzip.compress(TRACES.encode()))
    result = CliRunner().invoke(positions, [str(traces), "--predictions", str(out := tmp_path / "out.jsonl")])
    estimates = [json.loads(line) for line in out.read_text().splitlines()]
    assert [(each["lat"], each["activity"], each["available"]) for each in estimates] == [
        (47.37, "walking", True),
        (1.28, "vehicle", False),
        (47.371, "walking", True),
        (None, "still", False),
    ]
    assert "walking: may be asked % 66.7 riding: left alone % 100.0" in " ".join(result.output.split())


def test_a_file_from_a_spreadsheet_reads_like_a_clean_one(tmp_path):
    (clean := tmp_path / "clean.csv").write_text(TRACES)
    saved = "\ufeff" + TRACES.replace("trace,t", "Trace, T").replace("\n", ",\r\n") + ",,,\r\n"
    (messy := tmp_path / "messy.csv").write_bytes(saved.replace(",", ";").encode())
    assert read_fixes(messy) == read_fixes(clean)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TRACES.replace(",lon,", ",x,").encode(), "lon"),
        (TRACES.replace("47.371", "147.371").encode(), "line 4.*lat"),
        (TRACES.replace("1600000000", "1600000000000").encode(), "line 3.*epoch seconds"),
        (TRACES.replace("1.28", "1,28").encode(), "line 3.*decimals"),
        (TRACES.encode("utf-16"), "UTF-8"),
    ],
    ids=["a missing column", "off the globe", "milliseconds", "a decimal comma", "UTF-16"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    (path := tmp_path / "traces.csv").write_bytes(content)
    with pytest.raises(Invalid, match=cause):
        read_fixes(path)
