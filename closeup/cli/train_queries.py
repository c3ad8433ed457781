"""The steps of `closeup train` that lead to the models that read searches."""

from collections.abc import Sequence
from pathlib import Path

import click

from closeup.cli.options import FILE, MODELS_OUT, NEW_FILE, needing_the_extra
from closeup.domain import Invalid

# About what the shipped models were trained on.
EXAMPLES = 1_000_000


@click.command()
@click.argument("reviews", nargs=-1, type=FILE)
@click.option("--out", required=True, type=NEW_FILE, help="Where to write the counts.")
@click.option("--most", default=9000, show_default=True, type=click.IntRange(1), help="How many reviews to parse.")
def mine(reviews: tuple[Path, ...], out: Path, most: int) -> None:
    """Count the word pairs of a review corpus, with spaCy's parser.

    REVIEWS are JSON Lines files with a `text` field; by default those under CLOSEUP_PUBLIC_DATA.
    """
    import msgspec

    from closeup.settings import Settings
    from closeup.training import wordgraph
    from closeup.training.public import PublicData, sample_reviews

    if not (files := list(reviews) or PublicData(Settings.read().public_data).review_files()):
        raise Invalid("There are no reviews to mine; name their files, or set CLOSEUP_PUBLIC_DATA.")
    with needing_the_extra():
        mined = wordgraph.mine(sample_reviews(files, most))
    out.write_bytes(msgspec.json.encode(mined))
    click.echo(f"Wrote {len(mined.described) + len(mined.linked):,} word pairs to {out}.")


@click.command()
@click.argument("counts", type=FILE)
@click.option("--out", required=True, type=NEW_FILE, help="Where to write the word graph.")
def annotate(counts: Path, out: Path) -> None:
    """Make the word graph from mined counts: each noun's kind, and how fast each pair changes."""
    import msgspec

    from closeup.training import wordgraph

    graph = wordgraph.annotate(wordgraph.load(counts, wordgraph.Mined))
    out.write_bytes(msgspec.json.encode(graph))
    click.echo(f"Wrote {len(graph.nouns):,} nouns and {len(graph.pairs):,} pairs to {out}.")


@click.command()
@click.argument("graph", type=FILE)
@click.option("--out", required=True, type=NEW_FILE, help="Where to write the examples, as JSON Lines.")
@click.option("--count", default=10_000, show_default=True, type=click.IntRange(1))
@click.option("--paper", is_flag=True, help="Only the paper's three forms of question, and its stray words.")
def generate(graph: Path, out: Path, count: int, paper: bool) -> None:
    """Write out examples as training draws them, to read or to use elsewhere."""
    from random import Random

    import msgspec
    from tqdm import trange

    from closeup.settings import Settings
    from closeup.training import wordgraph
    from closeup.training.corpus import Corpus
    from closeup.training.public import PublicData

    corpus = Corpus(wordgraph.load(graph, wordgraph.WordGraph), PublicData(Settings.read().public_data), [])
    draw, chance = corpus.paper_example if paper else corpus.example, Random(0)
    with out.open("wb") as file:
        for _ in trange(count, desc="Generating", unit="example"):
            file.write(msgspec.json.encode(draw(chance).case()) + b"\n")


@click.command()
@click.argument("own", nargs=-1, type=FILE)
@MODELS_OUT
@click.option("--graph", type=FILE, help="A word graph, which widens the subjects and the invented names.")
@click.option(
    "--examples", default=EXAMPLES, show_default=True, type=click.IntRange(1), help="How many each model sees."
)
def understanding(own: tuple[Path, ...], out: Path, graph: Path | None, examples: int) -> None:
    """Train the models that turn a search into a question, in about 30 minutes of one core.

    OWN are your examples, added to the shipped ones: patterns (.txt) or labelled queries (.jsonl).
    """
    click.echo(f"Wrote {train_understanding(own, out, graph, examples)}; set CLOSEUP_MODELS={out} to use it.")


def train_understanding(own: Sequence[Path], out: Path, graph: Path | None = None, examples: int = EXAMPLES) -> Path:
    from closeup.settings import Settings
    from closeup.training import wordgraph
    from closeup.training.corpus import Corpus
    from closeup.training.patterns import read_patterns
    from closeup.training.public import PublicData

    patterns = [pattern for path in own for pattern in read_patterns(path)]
    with needing_the_extra():
        from closeup.training.pipeline import train_models

    public = PublicData(Settings.read().public_data)
    corpus = Corpus(wordgraph.load(graph, wordgraph.WordGraph) if graph else None, public, patterns)
    if not (corpus.web and corpus.public_names):
        click.echo("Without CLOSEUP_PUBLIC_DATA the models learn fewer names and fewer ordinary searches.", err=True)
    return train_models(corpus, public, out, examples)
