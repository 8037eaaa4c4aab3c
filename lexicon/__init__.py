"""Works out what sentences, tools and replies mean, with pure functions over the word lists in `data/`."""
