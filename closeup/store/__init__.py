"""Tables, migrations, and the queries on them. A query is a plain function of a connection."""
