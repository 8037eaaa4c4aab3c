import unittest

from bikes.rides import ride_fare

TARIFF = {"unlock": 100, "free_minutes": 30, "block_minutes": 15, "block_price": 150, "cap": 1500}


class RideFare(unittest.TestCase):
    def test_the_free_minutes_cost_only_the_unlock(self):
        self.assertEqual(ride_fare(60, TARIFF), 100)
        self.assertEqual(ride_fare(30 * 60, TARIFF), 100)

    def test_a_started_block_is_paid_in_full(self):
        self.assertEqual(ride_fare(30 * 60 + 1, TARIFF), 250)

    def test_a_finished_block_does_not_start_another(self):
        self.assertEqual(ride_fare(60 * 60, TARIFF), 400)

    def test_the_cap_includes_the_unlock(self):
        self.assertEqual(ride_fare(9 * 3600, TARIFF), 1500)
