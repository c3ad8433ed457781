"""A small made-up town on a real server, and its people as the API sees them."""

import csv

from tests.support.clients import Phone
from tests.support.server import Installation

# The one query whose understanding these tests rely on; the models have tests of their own.
QUERY = "maxwell food centre queue now"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
FOOD_CENTRES = [
    ("Maxwell Food Centre", 1.2803, 103.8447, "hawker centre"),
    ("Maxwell Food Court", 1.2823, 103.8477, "food court"),
    ("Corner Pharmacy", 1.2785, 103.8420, "pharmacy"),
]
# Each test takes one of these for itself. They are 5 km apart, so no test's phone is asked another's question.
SPARE_PLACES = [
    f"{tree} {kind}"
    for kind in ("Library", "Clinic", "Gym", "Museum")
    for tree in ("Alder", "Birch", "Cedar", "Hazel", "Juniper", "Laurel", "Maple", "Poplar", "Rowan", "Willow")
]
READ_TOKEN = """() => new Promise((resolve) => {
    indexedDB.open("keyval-store").onsuccess = ({ target: { result: database } }) => {
        database.transaction("keyval").objectStore("keyval").get("token").onsuccess = (e) => resolve(e.target.result);
    };
})"""


class TownServer(Installation):
    def __init__(self, folder, **settings):
        super().__init__(folder, **settings)
        spare = [(name, 1.4 + n // 8 * 0.05, 103.6 + n % 8 * 0.05, "") for n, name in enumerate(SPARE_PLACES)]
        odd = (f"=Oddity {MARKUP}", 1.2, 103.7, MARKUP)
        with (folder / "places.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("name", "lat", "lon", "category"), *FOOD_CENTRES, *spare, odd])
        self.run("places", "import", folder / "places.csv")
        self.unused = iter(SPARE_PLACES)

    def place(self, name):
        return self.http.get("/v1/places", params={"q": name}).json()["places"][0]

    def question(self, question):
        return self.http.get(f"/v1/questions/{question['id']}").json()

    def questions_at(self, place):
        return self.http.get("/v1/questions", params={"place_id": place["id"]}).json()["questions"]

    def ask(self, place, text="Is there a long queue?", by=None, **more):
        body = {"text": text, "place_id": place["id"], **more}
        return (by or Phone(self)).call("POST", "/v1/questions", body).raise_for_status().json()

    def answer(self, question, **answer):
        """As someone new who is there, and then leaves."""
        phone = Phone(self, at=(question["lat"], question["lon"]))
        phone.call("POST", f"/v1/questions/{question['id']}/answers", answer).raise_for_status()
        phone.call("DELETE", "/v1/locations")

    def device_of(self, page):
        token = page.evaluate(READ_TOKEN)
        assert token, "the page has no identity"
        return Phone(self, token=token)
