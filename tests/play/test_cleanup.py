"""Interrupted campaign deletions and old idempotency records."""

from datetime import timedelta
from unittest import mock

import pytest
from django.db import OperationalError
from django.utils import timezone

from audit.models import Entry, PendingDeletion
from campaigns.models import Campaign
from play.idempotency import RETENTION_PERIOD, delete_expired_records
from play.models import IdempotencyRecord
from play.services.campaigns import delete_campaign, resume_campaign_deletions
from tests.deployment.client import RemoteCampaign, assert_created
from tests.support.server import wait_until


def interrupt_deletion(campaign_id, failing_function):
    with mock.patch(failing_function, side_effect=OperationalError), pytest.raises(OperationalError):
        delete_campaign(Campaign.objects.get(pk=campaign_id))


def post_with_key(user, path, key, **data):
    return assert_created(user.api_client.post(path, data, headers={"Idempotency-Key": key}))


@pytest.mark.parametrize("failing_function", ["play.services.campaigns.delete_log", "campaigns.models.Campaign.delete"])
def test_interrupted_deletion_is_resumed(exalted, azure, legends, failing_function):
    interrupt_deletion(exalted.id, failing_function)

    resume_campaign_deletions()

    assert list(Campaign.objects.values_list("pk", flat=True)) == [legends.id]
    assert (Entry.objects.count(), PendingDeletion.objects.count()) == (0, 0)


def test_records_are_deleted_with_their_campaign(exalted, azure, campaign_url, legends):
    post_with_key(exalted.gwen, f"/api/v1/characters/{azure}/actions/roll/", "roll", dice=1)
    post_with_key(exalted.gwen, campaign_url + "invites/", "invite", role="player")
    created = post_with_key(exalted.gwen, "/api/v1/campaigns/", "campaign", name="Another", system="exalted")
    post_with_key(legends.gwen, f"/api/v1/campaigns/{legends.id}/actions/end-scene/", "unrelated")

    for campaign_id in (exalted.id, created["id"]):
        delete_campaign(Campaign.objects.get(pk=campaign_id))

    assert list(IdempotencyRecord.objects.values_list("key", flat=True)) == ["unrelated"]


def test_only_expired_records_are_deleted(exalted, campaign_url):
    for key, age in {"expired": RETENTION_PERIOD, "retained": RETENTION_PERIOD - timedelta(days=1)}.items():
        post_with_key(exalted.gwen, campaign_url + "actions/end-scene/", key)
        IdempotencyRecord.objects.filter(key=key).update(created_at=timezone.now() - age)

    delete_expired_records()

    assert list(IdempotencyRecord.objects.values_list("key", flat=True)) == ["retained"]


def expire_records():
    IdempotencyRecord.objects.update(created_at=timezone.now() - RETENTION_PERIOD)


def count_campaigns_and_records():
    return Campaign.objects.count(), IdempotencyRecord.objects.count()


def test_serve_runs_both_cleanups_at_start(new_server):
    server = new_server().start()
    assert_created(RemoteCampaign(server).roll(key="expired"))
    campaign_id = RemoteCampaign(server).id
    server.stop()
    server.call(expire_records)
    server.call(interrupt_deletion, campaign_id, "play.services.campaigns.delete_log")

    server.start()

    wait_until(lambda: server.call(count_campaigns_and_records) == (1, 0))
