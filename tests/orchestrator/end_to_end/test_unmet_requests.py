"""The keeper learns what nobody offers, and no visitor's sentence is kept."""

from tests.support.product import KEEPER


async def ask_all(product, *requests):
    for request in requests:
        await product.call("orchestrate", request=request)
    return await product.call("list_unmet_requests", **KEEPER)


def stored_text(product):
    return (product.settings.private_dir / "unmet" / "counts.json").read_text(encoding="utf-8")


async def test_only_the_parts_that_found_nobody_are_counted_and_a_repeat_counts_once(product):
    requests = [
        "dinner",
        "a manicure",
        "dinner, then a haircut",
        "dinner, then a haircut",
        "a haircut",
        "Haircut today",
    ]
    unmet = await ask_all(product, *requests)
    assert (unmet["total"], unmet["tags"]) == (4, [{"name": "beauty", "count": 4}])
    assert unmet["words"] == [{"name": "haircut", "count": 3}]


async def test_names_addresses_and_rare_words_are_never_written(product):
    requests = [f"a haircut with Zuleide zuleide@example.com {word}" for word in ("braids", "fringe", "curls")]
    await ask_all(product, *requests)
    await product.services.aclose()
    assert "haircut" in stored_text(product)
    assert [word for word in ("uleide", "example", "braids", "fringe") if word in stored_text(product)] == []


async def test_a_burst_of_requests_is_one_write(product):
    await ask_all(product, "a haircut")
    written = stored_text(product)
    assert (await ask_all(product, "a manicure", "a barber"))["total"] == 3
    assert stored_text(product) == written


async def test_damaged_counts_stop_no_answer_and_are_named_to_the_keeper(product):
    path = product.settings.private_dir / "unmet" / "counts.json"
    path.parent.mkdir(parents=True)
    path.write_text('{"total": "many"}')
    assert (await product.call("orchestrate", request="a haircut"))["results"] == []
    assert (await product.refusal("list_unmet_requests", **KEEPER))["code"] == "damaged"


async def test_the_counts_are_for_the_keeper(product):
    assert (await product.refusal("list_unmet_requests"))["code"] == "magic_word_missing"
