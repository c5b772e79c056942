"""The engines under test. Each reads a lake as its users would, and none reaches the network."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path

import duckdb
import polars as pl
import pyarrow.dataset
from chdb.session import Session


class Reader(ABC):
    """An engine that has opened a lake."""

    def __init__(self, lake: Path) -> None:
        self.lake = lake

    @abstractmethod
    def read(self, table: str, name: str | None = None) -> pl.DataFrame:
        """A table's rows, or those with a `name`. Engines find these by the files' statistics."""


class Warehouse(Reader):
    """An engine that knows the lake only through the printed DDL."""

    dialect: str

    @abstractmethod
    def execute(self, statement: str) -> None: ...

    @abstractmethod
    def query(self, sql: str) -> pl.DataFrame: ...

    @abstractmethod
    def comments(self) -> dict[tuple[str, str], str]:
        """By table and column. A table's own comment has an empty column."""

    def define(self, script: str) -> None:
        for statement in script.split(";\n")[:-1]:
            self.execute(statement)

    def read(self, table: str, name: str | None = None) -> pl.DataFrame:
        return self.query(f"SELECT * FROM {table}" + (f" WHERE name = '{name}'" if name else ""))

    def _comments_from(self, sql: str) -> dict[tuple[str, str], str]:
        return {(table, column): comment for table, column, comment in self.query(sql).rows()}


class DuckDB(Warehouse):
    dialect = "duckdb"

    def __init__(self, lake: Path) -> None:
        super().__init__(lake)
        self.db = duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False})

    def execute(self, statement: str) -> None:
        self.db.execute(statement)

    def query(self, sql: str) -> pl.DataFrame:
        return pl.DataFrame(self.db.sql(sql).pl())

    def comments(self) -> dict[tuple[str, str], str]:
        return self._comments_from(
            "SELECT table_name, column_name, comment FROM duckdb_columns"
            " UNION ALL SELECT view_name, '', comment FROM duckdb_views"
        )


class ClickHouse(Warehouse):
    dialect = "clickhouse"

    def __init__(self, lake: Path) -> None:
        super().__init__(lake)
        self.session = Session()
        self.execute("DROP DATABASE IF EXISTS lake")
        self.execute("CREATE DATABASE lake")
        self.execute("USE lake")

    def execute(self, statement: str) -> None:
        self.session.query(statement)

    def query(self, sql: str) -> pl.DataFrame:
        return pl.DataFrame(pyarrow.ipc.open_file(self.session.query(sql, "Arrow").bytes()).read_all())

    def comments(self) -> dict[tuple[str, str], str]:
        return self._comments_from(
            "SELECT table, name, comment FROM system.columns WHERE database = 'lake'"
            " UNION ALL SELECT name, '', comment FROM system.tables WHERE database = 'lake'"
        )


class Spark(Warehouse):
    dialect = "spark"

    def __init__(self, lake: Path) -> None:
        from pyspark.sql import SparkSession

        super().__init__(lake)
        settings: dict[str, str] = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "2g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "error",
            "spark.sql.warehouse.dir": str(lake.parent / "spark"),
        }
        self.spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
        self.define("DROP DATABASE IF EXISTS lake CASCADE;\nCREATE DATABASE lake;\nUSE lake;\n")

    def execute(self, statement: str) -> None:
        self.spark.sql(statement)

    def query(self, sql: str) -> pl.DataFrame:
        return pl.DataFrame(self.spark.sql(sql).toArrow())

    def comments(self) -> dict[tuple[str, str], str]:
        comments = {}
        for table in self.spark.catalog.listTables():
            comments[table.name, ""] = table.description
            for field in self.spark.table(table.name).schema:
                comments[table.name, field.name] = field.metadata["comment"]
        return comments


class PyArrow(Reader):
    def read(self, table: str, name: str | None = None) -> pl.DataFrame:
        wanted = pyarrow.dataset.field("name") == name if name else None
        return pl.DataFrame(pyarrow.dataset.dataset(self.lake / table).to_table(filter=wanted))


class Polars(Reader):
    def read(self, table: str, name: str | None = None) -> pl.DataFrame:
        rows = pl.scan_parquet(self.lake / table / "*/*.parquet")
        return (rows.filter(pl.col("name") == name) if name else rows).collect()
