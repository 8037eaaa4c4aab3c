"""Grades what the server can grade by itself: quizzes, typed answers and HTML with checks."""
