import pytest
from django.db import connection

from audit.index import LOG_MODELS, build_rows
from audit.models import Message
from audit.services import delete_log, insert_rows
from audit.verification import HashChainError, iter_verified_entries, verify_campaign


@pytest.fixture
def texts(exalted, azure):
    for note in "bcde":
        exalted.run_action("roll", azure, dice=3, note=f"note {note}")
    return list(exalted.campaign.entries.order_by("number").values_list("body", flat=True))


def replace_in_entry(texts, number, old, new):
    assert old in texts[number - 1]
    return [text.replace(old, new) if position == number else text for position, text in enumerate(texts, 1)]


@pytest.mark.parametrize(
    ("corrupt", "expected_error"),
    [
        (lambda texts: replace_in_entry(texts, 3, "note c", "note x"), "Entry 3 has been altered."),
        (lambda texts: replace_in_entry(texts, 5, "note e", "note x"), "Entry 5 has been altered."),
        (lambda texts: replace_in_entry(texts, 4, "note d", "note x"), "Entry 4 has been altered."),
        (lambda texts: replace_in_entry(texts, 3, '"previous":"', '"previous":"0'), "Entry 3 has been altered."),
        (lambda texts: replace_in_entry(texts, 3, '"number":3', '"number":9'), "Entry 3 has been altered."),
        (lambda texts: [*texts[:2], b"\xff{", *texts[3:]], "Entry 3 has been altered."),
        (lambda texts: texts[:2] + texts[3:], "Entry 3 has been removed."),
        (lambda texts: texts[1:], "Entry 1 has been removed."),
        (lambda texts: texts[:3], "Entry 4 has been removed."),
        (lambda texts: [texts[0], texts[3], texts[2], texts[1], texts[4]], "Entry 2 is out of order."),
        (lambda texts: [*texts, texts[4]], "Entry 6 has been added after the end of the log."),
    ],
)
def test_verification_reports_first_invalid_entry(exalted, texts, corrupt, expected_error):
    with pytest.raises(HashChainError) as error:
        list(iter_verified_entries(corrupt(texts), head=5, head_hash=exalted.campaign.head_hash))
    assert error.value.detail == expected_error


def test_column_that_differs_from_payload_is_reported_as_altered(exalted, texts):
    verify_campaign(exalted.campaign)
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO audit_erasure VALUES (%s)", [exalted.id])
    entry = exalted.campaign.entries.get(number=4)
    exalted.campaign.entries.filter(number=4).delete()
    with pytest.raises(HashChainError, match="Entry 4 has been removed"):
        verify_campaign(exalted.campaign)
    entry.audience = "blind"
    entry.save(force_insert=True)
    with pytest.raises(HashChainError, match="Entry 4 has been altered"):
        verify_campaign(exalted.campaign)


def test_verification_ignores_entries_appended_concurrently(exalted, texts):
    stale_campaign = exalted.campaign
    exalted.run_action("end-scene")
    verify_campaign(stale_campaign)


def test_bulk_insert_creates_same_rows_as_appending(exalted, azure):
    for _ in range(60):
        exalted.run_action("roll", azure, dice=3, note="tab\tand \\ slash")
    exalted.run_action("undo", entry=exalted.run_action("end-story").number)
    campaign = exalted.campaign
    texts = list(campaign.entries.order_by("number").values_list("body", flat=True))
    # A message's text is stored outside the entries.
    models = [model for model in LOG_MODELS if model is not Message]
    expected_rows = [set(model.objects.values_list()) for model in models]
    assert all(expected_rows)
    delete_log(campaign.pk)
    insert_rows(build_rows(campaign.pk, iter_verified_entries(texts, head=campaign.head, head_hash=campaign.head_hash)))
    assert [set(model.objects.values_list()) for model in models] == expected_rows
