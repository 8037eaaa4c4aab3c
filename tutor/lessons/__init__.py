"""Lessons: predict, practise, explain, transfer."""
