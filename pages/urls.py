from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from pages.views import (
    accounts,
    actions,
    archives,
    campaigns,
    character_files,
    characters,
    dashboard,
    history,
    invites,
    journal,
    log,
    members,
    notes,
    one_time_links,
    rulebook,
    stream,
    tokens,
    verification,
)

account_patterns = [
    path("", accounts.password_change, name="account"),
    path("login/", accounts.account_login, name="login"),
    # Public, or an expired session would be sent to log in with the logout URL as `next`.
    path("logout/", login_not_required(LogoutView.as_view(next_page="login")), name="logout"),
    path("everyone/", accounts.account_list, name="account-list"),
    path("everyone/<int:user_id>/", accounts.account_update, name="account-update"),
    path("link/<slug:secret>/", one_time_links.one_time_link_detail, name="one-time-link"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.token_revoke, name="revoke-token"),
]

campaign_patterns = [
    path("", dashboard.campaign_dashboard, name="campaign"),
    path("alerts/", dashboard.alert_count_view, name="alerts"),
    path("rules/", rulebook.rulebook_page, name="rules"),
    path("actions/<slug:name>/", actions.action_view, name="campaign-action"),
    path("questions/<slug:name>/", actions.question_view, name="campaign-question"),
    path("settings/", campaigns.campaign_settings, name="campaign-settings"),
    path("archive/", campaigns.campaign_archive, name="archive-campaign"),
    path("delete/", campaigns.campaign_delete, name="delete-campaign"),
    path("export/", archives.campaign_export, name="export-campaign"),
    path("export/file/", archives.campaign_download, name="download-campaign"),
    path("characters/", characters.character_list, name="character-list"),
    path("characters/new/", characters.character_create, name="new-character"),
    path("characters/own/", characters.own_character_redirect, name="own-character"),
    path("characters/import/", character_files.character_import, name="import-characters"),
    path("leave/", members.campaign_leave, name="leave"),
    path("members/", members.member_list, name="members"),
    path("members/<int:number>/role/", members.member_role_update, name="change-role"),
    path("members/<int:number>/remove/", members.member_remove, name="remove-member"),
    path("members/<int:number>/readmit/", members.member_readmit, name="readmit-member"),
    path("members/<int:number>/reset/", members.member_password_reset, name="reset-member"),
    path("invites/", invites.invite_create, name="create-invite"),
    path("invites/<int:invite_id>/", invites.invite_detail, name="invite"),
    path("invites/<int:invite_id>/revoke/", invites.invite_revoke, name="revoke-invite"),
    path("log/", log.entry_list, name="log"),
    path("log/news/", log.entry_updates, name="log-updates"),
    path("log/export/", log.log_export, name="log-export"),
    path("log/<int:number>/", log.entry_page, name="entry"),
    path("log/<int:number>/details/", log.entry_details_fragment, name="entry-details"),
    path("log/charts/", history.chart_list, name="log-charts"),
    path("log/fairness/", verification.dice_statistics_page, name="log-fairness"),
    path("log/proof/", verification.verification_page, name="log-verification"),
    path("log/proof/check/", verification.chain_check, name="log-chain-check"),
    path("journal/", journal.story_detail, name="journal"),
    path("journal/<int:number>/", journal.story_detail, name="journal"),
    path("journal/<slug:part>/<int:number>/", journal.journal_note_redirect, name="journal-part"),
    path("journal/<slug:part>/<int:number>/<slug:kind>/", journal.journal_note_edit, name="journal-note"),
]

character_patterns = [
    path("", characters.character_detail, name="character"),
    path("edit/", characters.character_edit, name="edit-character"),
    path("export/", character_files.character_export, name="export-character"),
    path("actions/<slug:name>/", actions.action_view, name="character-action"),
    path("questions/<slug:name>/", actions.question_view, name="character-question"),
    path("notes/", notes.note_list, name="notes"),
    path("notes/<slug:kind>/", notes.note_detail, name="note"),
    path("portrait/", notes.portrait_detail, name="portrait"),
    path("why/<path:field>/", history.field_history_page, name="field-history"),
]

urlpatterns = [
    path("", campaigns.campaign_list, name="home"),
    path("new-campaign/", campaigns.campaign_create, name="new-campaign"),
    # Before `campaign_patterns`, where "import" would match as a `campaign_id`.
    path("campaigns/import/", archives.campaign_import, name="import-campaign"),
    path("campaigns/<slug:campaign_id>/", include(campaign_patterns)),
    path("characters/<slug:character_id>/", include(character_patterns)),
    path("accounts/", include(account_patterns)),
    path("join/<slug:code>/", invites.invite_accept, name="join"),
    path("live/", stream.revision_stream, name="live"),
]
