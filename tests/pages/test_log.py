import re

import pytest


def get_entry_numbers(response):
    return [int(number) for number in re.findall(r'id="entry-(\d+)"', response.getvalue().decode())]


def test_log_page_keeps_filters_in_form_and_next_page_url(exalted, azure):
    for _ in range(52):
        exalted.run_action("roll", azure, dice=1)
    path = f"/campaigns/{exalted.id}/log/"
    page = exalted.sam.client.get(path, {"action": "roll", "q": "", "utm_source": "chat"})
    assert get_entry_numbers(page) == list(range(53, 3, -1))
    assert '<option value="roll" selected>' in page.text
    next_url = re.search(r'class="load-more" hx-get="([^"]+)"', page.text)[1].replace("&amp;", "&")
    assert get_entry_numbers(exalted.sam.client.get(next_url, headers={"HX-Request": "true"})) == [3, 2]


def test_log_updates_include_new_undone_and_revealed_entries(exalted, azure):
    blind = exalted.run_action("roll", azure, dice=1, audience="blind").number
    adjustment = exalted.run_action("adjust", azure, field="limit", by=1).number
    exalted.run_action("undo", entry=adjustment)
    exalted.run_action("reveal", entry=blind)
    path = f"/campaigns/{exalted.id}/log/news/"
    assert get_entry_numbers(exalted.sam.client.get(path, {"after": adjustment})) == [3, 2, 4, 5]
    assert get_entry_numbers(exalted.sam.client.get(path, {"after": adjustment, "action": "roll"})) == [2]


@pytest.mark.parametrize("query", ["story=x", "outcome=win", "q=%00", "before=-1", f"scene={10**30}"])
def test_invalid_filter_returns_400(exalted, query):
    assert exalted.ana.client.get(f"/campaigns/{exalted.id}/log/?{query}").status_code == 400


def test_private_entry_page_returns_404_outside_its_audience(exalted, azure):
    number = exalted.run_action("roll", azure, dice=1, audience="private", note="Psst").number
    path = f"/campaigns/{exalted.id}/log/{number}/"
    assert "Psst" in exalted.ana.client.get(path).text
    assert exalted.ben.client.get(path).status_code == 404
    assert exalted.ana.client.get(f"/campaigns/{exalted.id}/log/{10**30}/").status_code == 404


def test_view_as_player_filters_entries_and_forbids_writes(exalted, azure):
    exalted.run_action("roll", azure, dice=1, audience="private")
    exalted.run_action("roll", azure, dice=1, audience="blind")
    ana, ben, gwen = (exalted.get_member(user).number for user in (exalted.ana, exalted.ben, exalted.gwen))
    path = f"/campaigns/{exalted.id}/log/"
    assert [
        get_entry_numbers(exalted.gwen.client.get(path, {"as": member_number})) for member_number in (ana, ben)
    ] == [[2, 1], [1]]
    assert len(exalted.gwen.api_client.get(f"/api/v1{path}", {"as": ana}).json()["results"]) == 2
    assert exalted.gwen.client.post(f"/characters/{azure}/actions/roll/?as={ana}", {"dice": 1}).status_code == 403
    assert exalted.gwen.client.post(f"/campaigns/{exalted.id}/leave/?as={ana}").status_code == 403
    assert get_entry_numbers(exalted.ben.client.get(path, {"as": gwen})) == [1]
