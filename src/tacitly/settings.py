"""The base of everything that a recipe or a saved model can set."""

from pydantic import BaseModel, ConfigDict, ValidationInfo


class Settings(BaseModel):
    """Immutable values. A name that is not declared is an error, so a typo never passes."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def pinning(info: ValidationInfo) -> bool:
    """Whether settings are bound for a saved model, which needs exact revisions and whole paths."""
    return bool(info.context and info.context.get("pin"))
