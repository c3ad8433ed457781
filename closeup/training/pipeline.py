"""From the word graph and the examples to a folder of models that the server can load."""

import shutil
import tempfile
from pathlib import Path
from random import Random

import msgspec
import torch

from closeup.training.corpus import Corpus
from closeup.training.lexicon import build_lexicon
from closeup.training.pretrained import BASE, MEANINGS, Pretrained
from closeup.training.public import PublicData, texts
from closeup.training.tagger import TaggerModel, train_tagger
from closeup.training.writer import WriterTrainer
from closeup.understanding.lexicon import Lexicon, Speller
from closeup.understanding.service import FOLDER
from closeup.understanding.tagger import Piecer
from closeup.understanding.wording import leave_gap
from closeup.understanding.words import split

# Enough that a fault in exporting, which is otherwise silent, cannot hide behind the rounding to int8.
SAVED_OUTPUTS = 500


def train_models(corpus: Corpus, public: PublicData, models: Path, examples: int) -> Path:
    """Write the models into their own folder under `models`, replacing any there only once all is done."""
    torch.manual_seed(0)
    base, meanings = Pretrained(BASE), Pretrained(MEANINGS)
    models.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=models) as scratch:
        lexicon = build_lexicon(corpus, texts(public.review_files()), meanings.vocabulary())
        piecer = Piecer(meanings.tokenizer(), lexicon)
        tagger = TaggerModel(base, meanings.embeddings)
        train_tagger(tagger, corpus, lexicon, piecer, examples)
        writer = WriterTrainer(corpus, lexicon, piecer, base, meanings.embeddings)
        writer.train(examples)
        export(Path(scratch), corpus, lexicon, tagger, writer, meanings)
        shutil.copytree(scratch, models / FOLDER, dirs_exist_ok=True)
    (models / FOLDER).chmod(models.stat().st_mode)
    return models / FOLDER


def export(
    folder: Path, corpus: Corpus, lexicon: Lexicon, tagger: TaggerModel, writer: WriterTrainer, meanings: Pretrained
) -> None:
    """The models in int8, and what PyTorch made of some queries, to hold them against."""
    tagger.export(folder / "tagger", meanings.vocabulary())
    meanings.tokenizer().save(str(folder / "tagger" / "tokenizer.json"))
    writer.export(folder / "writer")
    (folder / "lexicon.json").write_bytes(msgspec.json.encode(lexicon))
    chance, speller, piecer = Random(3), Speller(lexicon), Piecer(meanings.tokenizer(), lexicon)
    outputs = []
    for _ in range(SAVED_OUTPUTS):
        words = split(query := corpus.written_query(chance), speller.respell)
        tagging = tagger.tag(piecer.query(words))
        draft = " ".join(writer.write(leave_gap(words, tagging.span).words))
        outputs.append({"query": query, "live": round(tagging.live, 4), "span": tagging.span, "draft": draft})
    (folder / "pytorch-outputs.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(outputs))
