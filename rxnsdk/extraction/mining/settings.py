"""The settings of a mining run."""

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    """Each field is an option of `rxnsdk mine`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    model: str = Field(
        default="google/flan-t5-small", description="a T5 model's folder or Hugging Face name"
    )
    rounds: int = Field(default=3, ge=1, description="times to label, train and relabel")
    examples: int = Field(default=1600, ge=1, description="questions to train on in each round")
    candidates: int = Field(default=400, ge=1, description="frequent phrases to ask about")
    votes: int = Field(default=5, ge=1, description="sentences in which each is asked about")
    agreement: float = Field(
        default=0.8, gt=0.5, le=1, description="the share of a phrase's answers that must agree"
    )
    min_count: int = Field(default=4, ge=1, description="times that a pattern must occur")
    keep: int = Field(default=6, ge=1, description="new patterns for each action in a round")
    max_texts: int = Field(default=50_000, ge=1, description="paragraphs to read from the corpus")
    seed: int = Field(default=0, ge=0, lt=2**31, description="for sampling and training")
