"""`chalknet lessons`."""

from chalknet.messages import Language, in_language
from chalknet.runs.branches import shape_of
from chalknet.scripting.console import Exit, print_lines
from chalknet.scripting.text import aligned, heading
from chalknet.teach.lessons import lessons


def list_lessons(language: Language) -> Exit:
    rows = (
        [name, shape_of(lesson.spec.network.shape()), in_language(lesson.title, language)]
        for name, lesson in lessons.gallery().items()
    )
    print_lines(aligned([heading(language, "name", "network", "title"), *rows]))
    return Exit.DONE
