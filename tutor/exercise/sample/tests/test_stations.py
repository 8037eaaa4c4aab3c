import unittest

from bikes.stations import best_station


def station(id, metres, bikes, open=True):
    return {"id": id, "metres": metres, "bikes": bikes, "open": open}


class BestStation(unittest.TestCase):
    def test_the_nearest_with_enough_bikes_wins(self):
        stations = [station("park", 900, 9), station("square", 100, 1), station("harbour", 300, 2)]
        self.assertEqual(best_station(stations, riders=2), "harbour")

    def test_a_closed_station_is_passed_over(self):
        self.assertEqual(best_station([station("square", 100, 5, open=False), station("park", 900, 1)]), "park")

    def test_a_tie_goes_to_the_fuller_station(self):
        self.assertEqual(best_station([station("square", 100, 1), station("market", 100, 6)]), "market")

    def test_there_may_be_none(self):
        self.assertIsNone(best_station([station("square", 100, 0)]))
