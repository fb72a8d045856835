from play.selectors import charts


def get_charts(game, user, **query):
    return user.api_client.get(f"/api/v1/campaigns/{game.id}/charts/", query).json()["results"]


def test_chart_marks_breaks_and_story_ends_and_omits_undone_entries(exalted, azure):
    exalted.run_action("adjust", azure, field="limit", by=10)
    exalted.run_action("limit-break", azure)
    exalted.run_action("end-break", azure)
    exalted.run_action("end-story")
    exalted.run_action("undo", entry=exalted.run_action("adjust", azure, field="limit", by=4).number)
    (limit,) = get_charts(exalted, exalted.sam)
    assert [point["value"] for point in limit["points"]] == [0, 10, 0]
    assert (limit["moments"], limit["story_ends"]) == ([{"entry": 3, "kind": "exalted.broke"}], [5])
    page = exalted.sam.client.get(f"/campaigns/{exalted.id}/log/charts/").text
    assert "Limit of Azure Sky: 0 at first, 0 at its lowest, 10 at its highest, 0 now. Broke: 1." in page


def test_downsampled_chart_keeps_extreme_values(exalted, azure, monkeypatch):
    monkeypatch.setattr(charts, "BUCKET_COUNT", 1)
    for by in (1, 1, 7, -5, -1, -1, 1):
        exalted.run_action("adjust", azure, field="limit", by=by)
    assert [point["value"] for point in get_charts(exalted, exalted.ana)[0]["points"]] == [0, 9, 2, 3]


def test_npc_chart_is_visible_only_to_game_master(legends):
    wyrm = legends.create_character("Wyrm", npc=True)
    assert get_charts(legends, legends.gwen, character=wyrm, field="grit.current")[0]["points"]
    assert get_charts(legends, legends.ana, character=wyrm, field="grit.current") == []
