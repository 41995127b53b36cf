"""What a tree's figures count, where that is not simply the training rows."""

import numpy as np
import pandas as pd

from dtree.tree.route import entries_at
from dtree.wording import counted, format_number
from ui.experiment import Experiment
from ui.text import say

_MOST_CLASSES = 4


def counts_note(experiment: Experiment) -> None:
    """For under a picture of the tree."""
    if sentences := _validation(experiment):
        sentences.append("The train score is on both.")
    if experiment.tree.training.class_weights:
        sentences.append(
            "Class weights choose the splits and answers but are not in these counts, so a leaf "
            "may answer a class that is in the minority there."
        )
    if sentences:
        say(" ".join(sentences), "caption")


def working_note(experiment: Experiment) -> None:
    """For above the arithmetic, which uses the weights that the learner saw."""
    sentences, training = _validation(experiment), experiment.tree.training
    if training.class_weights:
        pairs = zip(experiment.tree.schema.class_labels, training.class_weights, strict=True)
        weights = [f"{format_number(weight)} for {name}" for name, weight in pairs if weight]
        listed = ", ".join(weights[:_MOST_CLASSES] + ["…"] * (len(weights) > _MOST_CLASSES))
        sentences.append(f"Here each row is multiplied by its class weight: {listed}.")
    if training.scale != 1:
        scale = format_number(training.scale)
        sentences.append(f"Here all weights are multiplied by {scale}, to count as rows do.")
    if sentences:
        say(" ".join(sentences), "caption")


def marking_validation(experiment: Experiment, frame: pd.DataFrame) -> pd.DataFrame:
    """The first training rows at the node, saying which are validation rows if any are."""
    if (validation := experiment.grown.validation) is None:
        return frame
    reached = entries_at(experiment.tree, experiment.train, experiment.node.id).rows
    held = validation.each_weight()[reached] > 0
    growing, validating = counted(int((~held).sum()), "growing row"), int(held.sum())
    say(
        f"The tree's counts are of the {growing}. The {counted(validating, 'validation row')} "
        "only judged the pruning.",
        "caption",
    )
    uses = pd.Index(np.where(held[: len(frame)], "validation", "growing"), name="used for")
    return frame.set_index(uses, append=True)


def _validation(experiment: Experiment) -> list[str]:
    if (validation := experiment.grown.validation) is None:
        return []
    growing = counted(experiment.tree[0].n_rows, "growing row")
    held = counted(int(np.count_nonzero(validation.each_weight())), "validation row")
    return [f"The training rows are divided: {growing}, counted here, and {held} for pruning."]
