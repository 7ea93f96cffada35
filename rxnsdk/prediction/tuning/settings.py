"""The settings of a tuning run. The defaults are ReactGPT's, where its paper gives them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from rxnsdk.prediction.generative.decoding import DEFAULT_K, MAX_ANSWER_TOKENS, MAX_K


class Settings(BaseModel):
    """Each field is an option of `rxnsdk tune`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    base_model: str = Field(
        default="meta-llama/Meta-Llama-3-8B-Instruct",
        description="a chat model's folder or Hugging Face name",
    )
    task: Literal["both", "procedure", "caption"] = Field(
        default="both", description="what the model learns to write"
    )
    k: int = Field(default=DEFAULT_K, ge=0, le=MAX_K, description="examples in each prompt")
    examples: Literal["nearest", "random"] = Field(
        default="nearest", description="how the examples are chosen"
    )
    same_patent: bool = Field(
        default=False, description="let a row take examples from its own patent"
    )
    max_length: int = Field(
        default=4096, ge=1, description="tokens of prompt and answer; longer rows are left out"
    )
    max_rows: int | None = Field(
        default=None, ge=1, description="rows to train on, one for each reaction and task"
    )
    held_out: int = Field(default=200, ge=1, description="rows kept apart to measure on")
    samples: int | None = Field(
        default=None, ge=1, description="rows that stage 1 answers in search of preference pairs"
    )
    max_answer_tokens: int = Field(
        default=MAX_ANSWER_TOKENS, ge=1, description="the longest answer that is sampled"
    )
    epochs: float = Field(default=3, gt=0, description="passes of stage 1")
    dpo_epochs: float = Field(default=3, gt=0, description="passes of stage 2")
    learning_rate: float = Field(default=5e-5, gt=0, description="of stage 1")
    dpo_learning_rate: float = Field(default=5e-5, gt=0, description="of stage 2")
    beta: float = Field(default=0.1, gt=0, description="how closely DPO keeps to stage 1")
    batch_size: int = Field(default=4, ge=1, description="rows in a step, over all GPUs")
    lora_rank: int = Field(default=8, ge=1, le=512, description="rank of the adapter")
    dtype: Literal["bfloat16", "float32"] = Field(
        default="bfloat16", description="float32 is faster on a processor without bfloat16"
    )
    save_every: int = Field(default=100, ge=1, description="steps between checkpoints")
    seed: int = Field(default=0, ge=0, lt=2**31, description="for the split, training and sampling")
