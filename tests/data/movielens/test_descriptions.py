import pandas as pd

from collab_course.data.movielens.descriptions import with_descriptions


def test_a_film_takes_the_one_description_of_its_title_and_year():
    described = [("The Thing", 1982), ("The Thing", 2011), ("Se7en", 1995), ("Late", 2001)]
    described += [("Twin", 1990), ("Twin", 1990), ("Hamlet", 1990), ("Hamlet", 1991)]
    descriptions = pd.DataFrame(described, columns=["title", "year"])
    descriptions = descriptions.assign(cast="", description=range(len(described)))
    films = [("Thing, The", 1982), ("Seven (Se7en)", 1995), ("Late", 2000), ("Late", 1998)]
    films += [("Twin", 1990), ("Hamlet", 1991), ("Thing, The", None), (None, 1982)]
    found = with_descriptions(pd.DataFrame(films, columns=["title", "year"]), descriptions)
    assert found["description"].to_dict() == {0: 0, 1: 2, 2: 3, 5: 7}
