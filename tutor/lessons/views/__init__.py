"""Shows a lesson as each side sees it. The learner's view holds no answer that they have not earned."""
