"""A notebook groups one learner's lessons, and holds their review cards and the tutor's notes."""
