from audit.index import build_rows
from audit.models import PendingDeletion
from audit.payload import hash_entry
from audit.services import delete_log, insert_rows


def request_chain_check(game, saved_head=""):
    return game.sam.api_client.get(f"/api/v1/campaigns/{game.id}/proof/check/", {"kept": saved_head}).json()


def test_saved_head_is_found_after_later_entries(exalted, azure):
    head = exalted.sam.api_client.get(f"/api/v1/campaigns/{exalted.id}/proof/").json()["head"]
    assert head in exalted.sam.client.get(f"/campaigns/{exalted.id}/log/proof/").text
    exalted.run_action("end-scene")
    result = request_chain_check(exalted, f"Tonight's head: `{head.upper()}`\n")
    assert (result["holds"], result["kept_entry"]) == (True, 1)
    assert "not a whole head" in request_chain_check(exalted, head[:40])["detail"]


def test_rewritten_chain_is_valid_but_lacks_saved_head(exalted, azure):
    saved_head = exalted.campaign.head_hash
    (body,) = exalted.get_log_payloads()
    body.note = "It never happened."
    delete_log(exalted.id)
    insert_rows(build_rows(exalted.id, [hash_entry(body)]))
    exalted.campaign.save_and_notify(head_hash=hash_entry(body).hash)
    assert request_chain_check(exalted)["holds"]
    assert not request_chain_check(exalted, saved_head)["holds"]


def test_chain_check_reports_first_invalid_entry(exalted, azure):
    exalted.run_action("end-scene")
    exalted.run_action("end-scene")
    PendingDeletion.objects.create(campaign_id=exalted.id)
    exalted.campaign.entries.filter(number=2).delete()
    assert "Entry 2 has been removed." in exalted.ana.client.get(f"/campaigns/{exalted.id}/log/proof/check/").text
    assert request_chain_check(exalted).items() >= {"holds": False, "bad_entry": 2, "fault": "removed"}.items()
