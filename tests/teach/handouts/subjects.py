"""Subjects that the handouts' tests share."""

from cases import EXAMPLES, set_up
from chalknet.core.trace import trace
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.handouts.subject import Subject
from chalknet.teach.lessons.lessons import lesson

PLAIN = Notation()
OTHER = Notation(delta="minus", bias="threshold", indices="from_to", letters="net,out")
OR, RECURRENT = EXAMPLES["or"]["spec"], EXAMPLES["recurrent"]["spec"]
IRIS = {
    "network": {"inputs": 4, "layers": [{"size": 5, "activation": "tanh"}, {"size": 3, "activation": "softmax"}]},
    "data": {"set": "iris"},
    "training": {"loss": "cross_entropy", "optimizer": "adam"},
}
UNDRAWN = {"network": {"inputs": 64, "layers": [{"size": 2}, {"size": 10}]}, "data": {"set": "digits"}}
AWKWARD = r"""<b id="x">&amp; </style> \emph{a}} $_^#%~ {{ 7*7 }} '''" Ёж"""


def subject_of(spec, notation=PLAIN, after=0, **options):
    setup = set_up(spec)
    state, _ = setup.problem.advance(setup.start, after)
    update = Update(trace(setup.problem, state), notation, getattr(setup.spec.network, "decay", None))
    return Subject(update, setup.data, **options)


def textbook(language="en"):
    given = lesson("or")
    notes = {note.beat: note.text[language] for note in given.notes}
    return subject_of(OR, language=language, title=given.title[language], notes=notes)


def awkward(text=AWKWARD, **options):
    """The textbook's example with `text` wherever a user can put some."""
    spec = {**OR, "data": {**OR["data"], "input_names": [text[:200], "b"], "output_names": [text[:200]]}}
    return subject_of(spec, title=text, credit=text, notes={1: text}, **options)
