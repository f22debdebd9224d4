"""From a recipe and its data to the configuration of the model that they will give."""

import logging
from collections import Counter

from pydantic import ValidationError

from tacitly.errors import TacitlyError, explain
from tacitly.evaluation.labels import LABEL_SETS
from tacitly.export import ExportError
from tacitly.export.writing import check_encoder
from tacitly.models.architectures import architecture
from tacitly.models.config import ModelConfig
from tacitly.models.joint import Joint
from tacitly.models.joint_settings import JointSettings
from tacitly.models.locating import locate
from tacitly.training.data import TrainingData, digest_of
from tacitly.training.examples import accepted, class_adjustments, collect_labels
from tacitly.training.recipe import Recipe
from tacitly.version import __version__

logger = logging.getLogger("tacitly")


def configure(recipe: Recipe, data: TrainingData) -> ModelConfig:
    config = _continued(recipe.start, data) if recipe.start else _new(recipe, data)
    schedule = recipe.training
    # Implicit senses choose the epoch, so with those fixed no later one could be chosen.
    if schedule.keep_implicit and not (recipe.start and config.structure and schedule.epochs == 1):
        raise TacitlyError(
            "training.keep_implicit is for one epoch on a whole parser. Name one in `start` and "
            "set training.epochs to 1, or leave it out."
        )
    record = {
        "written_by": __version__,
        "protocol": recipe.protocol,
        "recipe": recipe.model_dump(mode="json"),
        "data": digest_of([*data.train, *data.dev]),
    }
    return config.model_copy(update=record)


def check(recipe: Recipe) -> None:
    """Refuse now what would otherwise fail after hours."""
    schedule = recipe.training
    joint = issubclass(architecture(recipe.architecture), Joint)
    for_joint = {
        "training.tasks.structure": schedule.tasks.structure,
        "training.alone": schedule.alone,
        "training.further": schedule.further < 1,
    }
    if not joint and (named := [name for name, given in for_joint.items() if given]):
        raise TacitlyError(
            f"{named[0]} is for the joint architecture, not for {recipe.architecture}. Leave it "
            "out."
        )
    if (recipe.teacher or recipe.export) and (
        not joint or LABEL_SETS[recipe.protocol.labels].one_versus_rest
    ):
        raise TacitlyError(
            "teacher and export are for one network of the joint architecture. Leave them out."
        )
    try:
        if recipe.export:
            check_encoder(JointSettings.model_validate(recipe.model))
    except ExportError as error:
        raise TacitlyError(
            f"this model cannot be exported: {error}. Name a BERT or a RoBERTa, or set export = "
            "false."
        ) from None


def _new(recipe: Recipe, data: TrainingData) -> ModelConfig:
    kind, protocol, schedule = architecture(recipe.architecture), recipe.protocol, recipe.training
    try:
        pinned = kind.settings_class.model_validate(recipe.model, context={"pin": True})
    except ValidationError as error:
        raise TacitlyError(explain(error, prefix="model")) from None
    label_set, joint = LABEL_SETS[protocol.labels], issubclass(kind, Joint)
    # Finding relations takes one network that reads whole windows.
    finds = joint and protocol.context == "all" and not label_set.one_versus_rest
    return ModelConfig(
        architecture=recipe.architecture,
        settings=pinned.model_dump(mode="json"),
        protocol=protocol,
        labels=collect_labels(data.train, schedule.tasks, label_set, sees_signals=joint),
        adjustments=class_adjustments(data.by_corpus[0], schedule.adjust),
        sees_signals=joint,
        structure=data.structure() if finds and schedule.tasks.structure else None,
        implicit_share=data.implicit_share(),
    )


def _continued(start: str, data: TrainingData) -> ModelConfig:
    """A model that goes on learning keeps its labels, and all that it was calibrated with."""
    config = ModelConfig.read(locate(start))
    relations = (each for document in data.train for each in document.relations)
    senses = Counter(
        sense for each in relations if each.type == "Implicit" for sense in each.senses
    )
    unknown = {s: count for s, count in senses.items() if not accepted(s, config.labels.implicit)}
    if len(unknown) == len(senses):
        raise TacitlyError(
            f"{start} knows none of the corpus's senses, such as {min(unknown)}. Label with those "
            "in its config.json, or train a new model."
        )
    if unknown:
        listed = ", ".join(f"{sense} ({count})" for sense, count in sorted(unknown.items()))
        logger.warning("%s has no label for these senses, and passes them by: %s.", start, listed)
    return config
