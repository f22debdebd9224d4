"""The model card that is written beside a model's weights."""

from collections.abc import Mapping

import tomli_w

from tacitly.models.model import Model
from tacitly.training.checkpoint import Position
from tacitly.training.data import TrainingData, count_implicit
from tacitly.training.recipe import Recipe

_TERMS = {
    "gdtb": "GDTB (Liu et al. 2024) and GUM: the annotations are CC BY 4.0. The texts' terms vary "
    "by genre, and some are non-commercial.",
    "discogem": "DiscoGeM (Scholman et al. 2022): published for research, with no stated licence.",
    "pdtb2": "PDTB 2.0 (Prasad et al. 2008): licensed by the LDC.",
}
_MEASURES = {"macro_f1": "Top-level macro-F1", "accuracy_2": "Level-2 accuracy"}


def write_card(
    model: Model,
    recipe: Recipe,
    data: TrainingData,
    positions: Mapping[str, Position],
    scores: Mapping[str, float],
    scored: tuple[int, int],
) -> str:
    """``scored`` counts the dev relations behind ``scores``: all, and between sentences."""
    config = model.config
    settings = tomli_w.dumps(_set(recipe.model_dump(mode="json")))
    trained = sum(each.numel() for each in model.parameters() if each.requires_grad)
    lines = [
        "---\nlanguage: en\nlibrary_name: tacitly\ntags: [discourse-relations]\n---\n",
        f"# A `{config.architecture}` model for Tacitly\n",
        f"{recipe.description}\n".lstrip(),
        f"It chooses among {len(config.labels.implicit)} senses for an implicit relation, and has "
        f"{trained:,} trained parameters. Open it with "
        f"`tacitly.load(FOLDER)` or `--model FOLDER`. Written by Tacitly {config.written_by}.\n",
        "## Training\n",
        f"Corpus: {', '.join(data.kinds)}, with {count_implicit(data.train):,} implicit training "
        "relations. Whoever uses the model should check the terms of that data.\n",
        *(f"{_TERMS[kind]}\n" for kind in sorted(set(data.kinds)) if kind in _TERMS),
        *(
            f"- {how} `{name}`, whose data's terms hold too."
            for how, name in (("Adapted from", recipe.start), ("Distilled from", recipe.teacher))
            if name
        ),
        *(_progress(name, position) for name, position in positions.items()),
    ]
    if linker := model.members[0].linker:
        lines.append(f"- Coreference linker: {linker.name}.")
    if config.structure:
        lines.append(f"- In raw text it finds: {', '.join(config.structure.types)}.")
    elif config.implicit_share is None:
        lines.append("- `parse` confidences assume that the pair has an implicit relation at all.")
    lines += [
        "\n## Scores on dev\n",
        "Dev chose the epoch, so these flatter the model. `tacitly evaluate` scores test, with "
        "intervals.\n",
        f"| Implicit relations | All ({scored[0]:,}) | Between sentences ({scored[1]:,}) |",
        "|---|---|---|",
        *(
            f"| {title} | {_percent(scores, name)} | {_percent(scores, f'between_{name}')} |"
            for name, title in _MEASURES.items()
            if name in scores
        ),
        "\n## Recipe\n",
        f"```toml\n{settings}```\n",
    ]
    return "\n".join(lines)


def _progress(name: str, position: Position) -> str:
    if not position.finished:
        return f"- Network `{name}`: **unfinished**, stopped after {position.step:,} steps."
    return (
        f"- Network `{name}`: kept after epoch {position.best_epoch} of {position.epoch}, in a run "
        f"of {position.step:,} steps."
    )


def _percent(scores: Mapping[str, float], name: str) -> str:
    return f"{100 * scores[name]:.1f}" if name in scores else "none"


def _set(table: Mapping[str, object]) -> dict[str, object]:
    """TOML has no null."""
    return {
        key: _set(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if value is not None
    }
