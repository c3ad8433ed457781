"""From a search as typed to the question that was meant: live or not, the place's name, the wording, the choices."""

from closeup.understanding.forms import AnswerForm, answer_form
from closeup.understanding.gists import gist
from closeup.understanding.reading import Reading
from closeup.understanding.service import Understanding
from closeup.understanding.templates import POI, fill

__all__ = ["POI", "AnswerForm", "Reading", "Understanding", "answer_form", "fill", "gist"]
