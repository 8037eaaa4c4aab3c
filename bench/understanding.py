"""Measures the CPU time to read a sentence, and how it grows with the sentence's length."""

import datetime as dt
import statistics
import time

from lexicon.sentences.parse import read_request
from lexicon.vocabulary.vocabulary import load_vocabulary

TODAY = dt.date(2026, 11, 4)
SENTENCES = (
    "jantar pra 6 no Centro sábado, até R$ 900 no total, depois um show",
    "eu e mais três, boteco na vila madalena hoje às oito e meia",
    "tem sorvete sem lactose?",
    "preciso de um dentista amanhã de manhã em Pinheiros",
    "não quero balada, só um cineminha com a namorada, uns 40 conto cada",
    "Can you book a table for me and my two sisters at an Italian place in Oakland at 7:30 pm?",
    "I need 3 bus tickets from Seattle to Portland on the 14th of March.",
    "Something fun for four people this weekend, under $200",
    "Find me a hotel with a gym near the airport",
    "Will it rain in London tomorrow?",
)
# Each keeps one part of the reader as busy as it can be.
REPEATED = {
    "ordinary": " ".join(SENTENCES) + " ",
    "numbers": "vinte e um 7 e ",
    "people": "eu e minha mãe, Ana e ",
    "steps": "pizza depois cinema e ",
    "negations": "não quero sem nem pizza ou ",
    "places": "em São Paulo no ",
    "amounts": "até R$ 5 a 10 ",
}
LENGTHS = (2_000, 20_000)


def milliseconds(text: str, rounds: int) -> float:
    vocabulary = load_vocabulary()
    times = []
    for _ in range(rounds):
        started = time.process_time()
        read_request(text, vocabulary, today=TODAY, currency="BRL")
        times.append(time.process_time() - started)
    return statistics.median(times) * 1000


def main() -> None:
    started = time.process_time()
    milliseconds(SENTENCES[0], rounds=1)
    print(f"first sentence, with the vocabulary to load: {(time.process_time() - started) * 1000:.0f} ms")

    each = [milliseconds(sentence, rounds=200) for sentence in SENTENCES]
    print(f"ordinary sentence: median {statistics.median(each):.2f} ms, slowest {max(each):.2f} ms")

    print(f"{'repeated text':14}" + "".join(f"{length:>9,} chars" for length in LENGTHS) + "   growth")
    for name, piece in REPEATED.items():
        short, long = (milliseconds((piece * length)[:length], rounds=5) for length in LENGTHS)
        print(f"{name:14}{short:12.1f} ms{long:12.1f} ms{long / short:8.1f}x")


if __name__ == "__main__":
    main()
