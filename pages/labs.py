"""Labs: how do forests, oblique, incremental and linear-leaf trees behave?"""

import streamlit as st

from ui import shell
from ui.experiment import Experiment
from ui.labs import LABS
from ui.links.link import LAB, LAB_DATA
from ui.plan import Plan
from ui.sources import bundled
from ui.text import say


def render(experiment: Experiment) -> None:
    say("The relatives of ID3 and CART, each at work on a table that suits it.", lead="Labs.")
    lab = LABS[LAB.chosen]
    own_table = bundled(lab.settings.dataset)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.selectbox(
            "Lab",
            list(LABS),
            format_func=lambda name: LABS[name].title,
            label_visibility="collapsed",
            width=460,
            **LAB.bind(),
        )
        uses_sidebar = st.toggle("Use the sidebar's table", **LAB_DATA.bind())
        say(f"Table: {(experiment.plan.source if uses_sidebar else own_table).title}", "caption")
    say(lab.watch, "note", lead="What to watch.")
    lab.render(experiment if uses_sidebar else Experiment.run(Plan.of(lab.settings, own_table)))


shell.show(render)
