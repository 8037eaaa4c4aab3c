// Runs a learner's SQL in SQLite, each time on a new database that the activity's setup has filled.
// A request with no code gets the tables that the setup makes.

import { importBlob, MAX_ERROR, serveRuntime } from "./sandbox.js";

const MAX_ROWS = 1000;

serveRuntime(async (files) => {
  const [script, wasm] = Object.values(files);
  const { t: initialize } = await importBlob(script);
  // Without OPFS, a database can only be in memory.
  self.sqlite3ApiConfig = { disable: { vfs: { opfs: true, "opfs-wl": true, "opfs-sahpool": true, kvvfs: true } } };
  const compiled = await WebAssembly.compile(await wasm.arrayBuffer());
  const instantiateWasm = (imports, done) =>
    WebAssembly.instantiate(compiled, imports).then((instance) => done(instance, compiled));
  const sqlite = await initialize({ instantiateWasm });

  return ({ code, setup }) => {
    const database = new sqlite.oo1.DB(":memory:");
    let isSetUp = false;
    try {
      runScript(sqlite, database, setup ?? "");
      isSetUp = true;
      database.exec("PRAGMA foreign_keys = ON"); // As in any other database.
      if (code === null) return { status: "passed", tables: tablesOf(database) };
      return { status: "passed", table: runScript(sqlite, database, code) };
    } catch (error) {
      if (!(error instanceof sqlite.SQLite3Error)) throw error;
      const message = error.message.replace(/^SQLITE_\w+: sqlite3 result code \d+: /, "").slice(0, MAX_ERROR);
      return { status: "error", error: message, inSetup: !isSetUp };
    } finally {
      database.close();
    }
  };
});

/** Runs each statement, and returns the result of the last one that has columns. */
function runScript(sqlite, database, script) {
  let table = null;
  let statement = "";
  const pieces = script.split(/(?<=;)/);
  pieces.forEach((piece, index) => {
    statement += piece;
    if (index < pieces.length - 1 && !sqlite.capi.sqlite3_complete(statement)) return;
    const result = statement.trim() && query(database, statement);
    if (result?.columns?.length) table = result;
    statement = "";
  });
  return table;
}

function query(database, sql) {
  const table = { columns: [], rows: [], hasMore: false };
  function callback(row) {
    table.hasMore = table.rows.length === MAX_ROWS;
    if (!table.hasMore) table.rows.push(row.map(plainValue));
    return !table.hasMore;
  }
  database.exec({ sql, rowMode: "array", columnNames: table.columns, callback });
  return table;
}

function plainValue(value) {
  if (value instanceof Uint8Array) return `BLOB(${value.length})`;
  return typeof value === "bigint" ? String(value) : value;
}

function tablesOf(database) {
  const names = database.selectValues(
    "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'",
  );
  return names.map((name) => ({ name, ...query(database, `SELECT * FROM "${name.replaceAll('"', '""')}"`) }));
}
