from contextlib import ExitStack

import pytest

from integrations.webhooks.delivery import deliver_due_messages
from integrations.webhooks.models import Webhook
from tests.webhooks.mock_server import run_mock_webhook_server


@pytest.fixture
def receiver_factory():
    with ExitStack() as stack:
        yield lambda: stack.enter_context(run_mock_webhook_server())


@pytest.fixture
def receiver(receiver_factory, settings):
    settings.BRINK_WEBHOOK_HOSTS = ["127.0.0.1"]
    return receiver_factory()


@pytest.fixture
def deliver_webhooks(transactional_db):
    """A function that sends all due deliveries synchronously, in place of the dispatcher thread."""

    def deliver_all_webhooks():
        for webhook_id in list(Webhook.objects.values_list("pk", flat=True)):
            deliver_due_messages(webhook_id, "tests")

    return deliver_all_webhooks


@pytest.fixture
def create_webhook(exalted, campaign_url, receiver):
    """A function that creates a webhook for `receiver` and returns its API path."""

    def post_webhook(kind="signed", **fields):
        response = exalted.gwen.api_client.post(campaign_url + "webhooks/", receiver.build_webhook_data(kind, **fields))
        assert response.status_code == 201, response.json()
        return f"{campaign_url}webhooks/{response.json()['id']}/"

    return post_webhook
