"""A campaign with requests for planned scenes, sessions and recaps."""

from tests.support.factories import CampaignFixture


class JournalCampaign(CampaignFixture):
    """Has Ana's character `hero` and the hidden NPC `raksha`."""

    def __init__(self, system):
        super().__init__(system)
        self.system = system
        self.path = f"/campaigns/{self.id}/"
        self.hero = self.create_character("Azure Sky")
        self.raksha = self.create_character("Raksha", npc=True, hidden=True)

    def request_api(self, method, path, data=None, *, actor=None, status=None):
        """Return the response's JSON, after checking that its status is `status`, or by default a success."""
        send_request = getattr((actor or self.gwen).api_client, method)
        response = send_request(f"/api/v1{self.path}{path}", data or {})
        assert response.status_code == status if status else response.status_code < 300, response.text
        return response.json() if response.content else None

    def get_html(self, path="", actor=None, **headers):
        response = (actor or self.gwen).client.get(path if path.startswith("/") else self.path + path, headers=headers)
        assert response.status_code == 200
        return response.text

    def plan_scene(self, title, **fields):
        return self.request_api("post", "planned-scenes/", {"title": title, **fields}, status=201)["id"]

    def list_results(self, path, actor=None, **query):
        return self.request_api("get", path, query, actor=actor)["results"]

    def get_recap_texts(self, path="sessions/1/"):
        sections = self.request_api("get", f"{path}recap/", actor=self.ana)["sections"]
        return {heading: [line["text"] for line in lines] for heading, lines in sections.items()}
