"""The two questions that simlab was made for, each answered in a sentence. `make demo` ends with this."""

import simlab
from simlab.report.tables import paragraph
from simlab.report.wording import STANDIN_NOTE

QUESTIONS = {
    "What starting health gives two players of This Didn't Happen 60%?": ("timestream", {"machine_health": "1..10"}),
    "What die for the IDPD gives the team in We Destroyed the World 60%?": (
        "heist",
        {"idpd_die": "faces:6:1..4", "crystal_bonus": "0..2"},
    ),
}


if __name__ == "__main__":
    answers = {question: simlab.tune(game, "60%", vary, tolerance=0.02) for question, (game, vary) in QUESTIONS.items()}
    print(f"\n{STANDIN_NOTE} The players are skilled bots.")
    for question, result in answers.items():
        answer = result.findings[0].partition(" Try: ")[0]
        print(f"\n{question}\n{paragraph(answer, '  ')}")
