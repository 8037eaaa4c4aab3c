import unittest

from bikes.rides import format_duration


class FormatDuration(unittest.TestCase):
    def test_a_short_ride_shows_minutes_only(self):
        self.assertEqual(format_duration(12 * 60), "12 min")

    def test_a_started_minute_counts(self):
        self.assertEqual(format_duration(61), "2 min")

    def test_minutes_after_an_hour_have_two_digits(self):
        self.assertEqual(format_duration(65 * 60), "1 h 05 min")

    def test_rounding_up_can_complete_an_hour(self):
        self.assertEqual(format_duration(3599), "1 h 00 min")
