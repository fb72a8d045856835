import csv
from io import StringIO

import pytest


def download_csv(client, path, **filters):
    text = b"".join(client.get(path, filters).streaming_content).decode()
    assert text.startswith("\ufeff")
    return list(csv.DictReader(StringIO(text[1:], newline="")))


def test_csv_has_one_row_per_matching_entry_in_pages_and_api(exalted, azure):
    note = 'She said "no",\nand left. Ещё'
    exalted.run_action("roll", azure, dice=2, difficulty=1, label="Leap", note=note, faces={"roll": [10, 3]})
    exalted.run_action("adjust", azure, field="limit", by=2)
    path = f"/campaigns/{exalted.id}/log/export/"
    create_row, roll_row, adjust_row = download_csv(exalted.sam.client, path)
    assert create_row["Number"] == "1"
    assert (roll_row["Character"], roll_row["Note"], roll_row["Outcome"]) == ("Azure Sky", note, "success")
    assert create_row["Character"] == "Azure Sky"
    assert roll_row["Rolls"] == "Leap (typed d10): 10 3 → 2 against 1 success"
    assert (adjust_row["Changes"], adjust_row["Hash"]) == ("Azure Sky limit: 0 → 2", exalted.campaign.head_hash)
    assert download_csv(exalted.sam.api_client, f"/api/v1{path}", action="roll") == [roll_row]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1"])
def test_csv_escapes_formula_prefixes(exalted, name):
    exalted.run_action("adjust", exalted.create_character(name), field="limit", by=1, note=name)
    _, row = download_csv(exalted.ana.client, f"/campaigns/{exalted.id}/log/export/")
    assert all(row[column].startswith(f"'{name}") for column in ("Character", "Text", "Note", "Changes"))
