from markdown_it import MarkdownIt


def get_json(game, path):
    return game.gwen.api_client.get(f"/api/v1/campaigns/{game.id}/{path}/").json()


def test_recap_lists_events_and_best_and_worst_public_rolls(exalted, azure):
    def roll_dice(*faces, **data):
        return exalted.run_action(
            "roll", azure, dice=len(faces), difficulty=1, label="Leap", faces={"roll": faces}, **data
        )

    roll_dice(8, 2)
    roll_dice(10, 10, 7)
    roll_dice(10, 10, 10, audience="private")
    roll_dice(2, 3, 4, 5)
    roll_dice(1, 2)
    exalted.run_action("undo", entry=exalted.run_action("award-experience", points=3).number)
    exalted.run_action("adjust", azure, field="limit", by=10)
    exalted.run_action("limit-break", azure)
    exalted.run_action("end-story")
    roll_dice(10, 10, 10, 10)
    assert get_json(exalted, "stories/1/recap")["markdown"] == (
        "# Story 1\n\n"
        "## Breaks\n\n"
        "- Azure Sky is on the brink: 2 dice off every roll until the Break.\n"
        "- Azure Sky Breaks, and Berserk Anger takes hold.\n\n"
        "## Botches\n\n- Azure Sky botches: Leap.\n\n"
        "## Best roll\n\n- Azure Sky, Leap: 10 10 7. A success, with a result of 5.\n\n"
        "## Worst roll\n\n- Azure Sky, Leap: 1 2. A botch, with a result of 0.\n"
    )
    assert list(get_json(exalted, "stories/2/recap")["sections"]) == ["Best roll"]


def test_recap_escapes_markdown_in_character_name(exalted):
    name = "1. *Sky* [x](http://a.b) <b> `_`"
    exalted.create_character(name)
    exalted.run_action("award-experience", points=3)
    inline = MarkdownIt().parse(get_json(exalted, "stories/1/recap")["markdown"])[-4]
    assert [(token.type, token.content) for token in inline.children] == [("text", f"{name} earns 3 experience.")]


def test_undone_story_end_does_not_split_scene_range(exalted):
    exalted.run_action("end-scene")
    exalted.run_action("undo", entry=exalted.run_action("end-story").number)
    for action in ("end-scene", "end-story", "end-scene"):
        exalted.run_action(action)
    stories = get_json(exalted, "stories")["results"]
    assert [(story["ended"], story["first_scene"], story["last_scene"]) for story in stories] == [
        (True, 1, 3),
        (False, 4, 5),
    ]
