import psycopg
import pytest

from tests.store.instances import append, failure, put, value_of


@pytest.fixture
def sql(database_url):
    with psycopg.connect(database_url, autocommit=True) as connection:
        yield connection.execute


async def test_an_edit_made_in_sql_survives(instances, database_url, sql):
    documents = instances.public(DATABASE_URL=database_url)
    await append(documents, "a")
    sql("""UPDATE gta7_documents SET content = '["by hand"]'""")
    await append(documents, "b")
    assert await value_of(documents) == ["by hand", "b"]


async def test_a_dropped_connection_is_replaced(instances, database_url, sql):
    documents = instances.public(DATABASE_URL=database_url)
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    for item in "abc":
        await append(documents, item)
        assert sql(f"SELECT pg_terminate_backend(pid, 5000) {others}").fetchall()
    snapshot = await documents.read("residents", fresh=True)
    assert (snapshot.value, snapshot.warning) == (["a", "b", "c"], None)


async def test_no_statement_is_prepared_however_often_it_runs(instances, database_url, monkeypatch):
    connections, connect = [], psycopg.connect

    def remember(*arguments, **options):
        connections.append(connect(*arguments, **options))
        return connections[-1]

    monkeypatch.setattr(psycopg, "connect", remember)
    documents = instances.private(DATABASE_URL=database_url)
    for item in range(30):
        await append(documents, item, "logs/a")
    assert {len(used.execute("SELECT * FROM pg_prepared_statements").fetchall()) for used in connections} == {0}


async def test_another_role_sees_no_rows_and_is_told_so(instances, database_url, sql):
    await put(instances.private(DATABASE_URL=database_url), "lessons/a", {})
    sql("CREATE ROLE visitor LOGIN; GRANT ALL ON gta7_documents TO visitor; SET ROLE visitor")
    assert sql("SELECT * FROM gta7_documents").fetchall() == []
    visitor = instances.private(DATABASE_URL=database_url.replace("town@", "visitor@"))
    assert "owner" in str(await failure(visitor.read("lessons/a")))


async def test_with_a_token_too_public_data_goes_to_github_and_private_data_here(instances, database_url, github):
    both = github.environment | {"DATABASE_URL": database_url}
    assert (instances.public(**both).kind, instances.private(**both).kind) == ("github", "postgres")


@pytest.mark.parametrize("ending", ["_typo", "?pgbouncer=true"])
async def test_a_bad_address_is_named_at_once_without_its_password(instances, database_url, ending):
    documents = instances.public(DATABASE_URL=database_url.replace("town@", "town:SECRET@") + ending)
    error = await failure(append(documents, "a"))
    assert error.code == "not_configured" and "DATABASE_URL" in error.details["warning"] and "SECRET" not in str(error)
