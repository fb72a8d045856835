import pytest
from django.db import IntegrityError, connection, transaction

from audit.models import Entry, FieldIndex
from audit.payload import hash_text
from campaigns.models import Campaign
from play.services.campaigns import delete_campaign


@pytest.mark.parametrize("statement", ["UPDATE audit_entry SET audience = 'blind'", "DELETE FROM audit_entry"])
def test_database_rejects_entry_update_and_delete(azure, statement):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)


def test_entry_contains_hash_of_previous_entry(exalted, azure):
    exalted.run_action("end-scene")
    first, second = exalted.campaign.entries.order_by("number")
    assert [body.previous for body in exalted.get_log_payloads()] == ["", hash_text(first.body)]
    assert exalted.campaign.head_hash == hash_text(second.body)


def test_deleting_campaign_deletes_only_its_own_log(exalted, azure, legends):
    legends.create_character("Kestrel")
    delete_campaign(exalted.campaign)
    assert set(Campaign.objects.values_list("pk", flat=True)) == {legends.id}
    assert {*Entry.objects.values_list("campaign"), *FieldIndex.objects.values_list("campaign")} == {(legends.id,)}
