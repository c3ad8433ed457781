from random import Random

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from closeup.cli import main
from closeup.devices.preferences import Preferences
from closeup.domain import MINUTE
from closeup.simulation.people import Person
from closeup.simulation.policies import CloseUp
from closeup.simulation.town import Area, Town
from closeup.simulation.trials import Case, compare, people_needed, play
from tests.support.town import CANTEEN, north_of

SMALL = ("simulate", "--places", "3", "--questions", "2", "--seeds", "1")


@pytest.fixture(scope="module")
def sparse():
    results = compare(Area(), [50], [0], range(6))
    return results[Case(0, 50, "paper")], results[Case(0, 50, "CloseUp")]


def test_the_papers_policy_meets_the_answer_rate_of_its_study(sparse):
    assert sparse[0].taken_up == pytest.approx(0.3, abs=0.04)


def test_a_sparse_town_gets_more_questions_answered_from_fewer_interruptions(sparse):
    paper, ours = sparse
    assert ours.at_all > paper.at_all
    assert ours.interruptions < paper.interruptions
    assert ours.busiest <= Preferences().per_day < paper.busiest


def test_a_crowded_town_gets_as_many_in_time_from_under_half_the_interruptions():
    paper, ours = compare(Area(places=6, km2=0.25), [400], [0.5], range(2)).values()
    assert ours.in_time >= paper.in_time - 0.03
    assert ours.interruptions < paper.interruptions / 2
    assert ours.misdirected < paper.misdirected


def test_a_day_depends_on_its_seed_and_not_on_the_other_cases_run():
    area = Area(places=5, questions_an_hour=3)
    alone, among_others = dict(play(area, [20], [0.5], 7)), dict(play(area, [20, 40], [0, 0.5], 7))
    assert alone.items() <= among_others.items()
    assert alone != dict(play(area, [20], [0.5], 8))


def test_only_the_right_floor_of_a_mall_can_know():
    town = Town(Area(), chance := Random(1))
    shops = [place for place in town.places if place.site.building == "mall 0"]
    people = [Person(str(number), town, chance) for number in range(30)]
    long_visits = [(who, stay) for who in people for stay in who.stays[:-1] if stay.end - stay.start > 6 * MINUTE]
    shoppers = [(who, stay) for who, stay in long_visits if stay.place in shops]
    assert shoppers
    for who, stay in shoppers:
        assert who.can_know(stay.place.site, stay.end - 1)
        other_floors = [shop.site for shop in shops if shop.site.floor != stay.place.site.floor]
        assert not any(who.can_know(site, stay.end - 1) for site in other_floors)


async def test_the_simulated_router_invites_the_same_people_as_a_server(town):
    spots = {await town.person(at := north_of(CANTEEN, metres)): at for metres in range(0, 100, 2)}
    policy = CloseUp(dict.fromkeys(spots, Preferences()))
    for device, at in spots.items():
        policy.presence.add(device, *at, town.now, accuracy=10)
    id = await town.ask()
    question = policy.look(replace(town.services.board.get(id).question, invitations=()), town.now)
    for minute in range(12):
        assert {sent.device for sent in question.invitations} == town.invited(id)
        if minute in (3, 6, 9) and question.invitations:
            witness, choice = question.invitations[0].device, int(minute == 6)
            await town.answer(witness, id, choice)
            question = policy.look(policy.answered(question, witness, choice, town.now), town.now)
        await town.wait(MINUTE)
        question = policy.look(question, town.now)
    assert len(question.answers) == 3


@pytest.mark.parametrize(("goal", "people"), [(0.3, 100), (0.5, 200), (0.6, 400), (0.7, None)])
def test_the_people_needed_lie_between_the_sizes_tried(goal, people):
    assert people_needed([(100, 0.4), (400, 0.6)], goal) == pytest.approx(people)


def test_the_command_copes_with_a_town_where_nothing_is_answered():
    done = CliRunner().invoke(main, [*SMALL, "--people", "1", "--browser-only", "100"])
    assert done.exit_code == 0
    assert "nan" not in done.output
    assert "over 1 for 50%" in done.output


def test_the_command_draws_its_figures(tmp_path):
    pytest.importorskip("matplotlib")
    done = CliRunner().invoke(main, [*SMALL, "--people", "5", "--people", "20", "--plot", str(tmp_path / "town.png")])
    assert done.exit_code == 0
    assert (tmp_path / "town.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("name", "cause"), [("town.txt", ".png"), ("missing/town.png", "no folder")])
def test_a_plot_that_cannot_be_written_is_refused_before_the_run(tmp_path, name, cause):
    done = CliRunner().invoke(main, ["simulate", "--plot", str(tmp_path / name)])
    assert done.exit_code == 1
    assert cause in done.output
