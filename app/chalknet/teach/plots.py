"""The page's two views of a run, and the plots that can be the large one. static/page/plots/index.ts draws each."""

from typing import Literal

from typing_extensions import TypeAliasType

ViewName = TypeAliasType("ViewName", Literal["work", "learn"])
PlotName = TypeAliasType(
    "PlotName",
    Literal[
        "network",
        "neurons",
        "map",
        "fit",
        "forecast",
        "epochs",
        "curve",
        "gradients",
        "confusion",
        "examples",
        "samples",
        "ticks",
        "deltas",
        "surface",
        "try",
    ],
)
