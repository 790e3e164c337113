"""Text from a pretrained sequence-to-sequence model."""

from patentcat_training.fitting.pretrained import load, load_tokenizer, longest_input

_MOST_READ, _MOST_WRITTEN = 4096, 220
"""In tokens. The second is about 150 words."""


class Generator:
    def __init__(self, source: str, prompt: str | None = None) -> None:
        """Without a prompt, the model's default is used, such as T5's "summarize: "."""
        self._tokenizer, self._model = load_tokenizer(source), load("AutoModelForSeq2SeqLM", source)
        self._longest = min(longest_input(source), _MOST_READ)
        defaults = (getattr(self._model.config, "task_specific_params", None) or {}).get("summarization", {})
        self._prompt = defaults.get("prefix", "") if prompt is None else prompt
        self._settings = {name: value for name, value in defaults.items() if name not in ("prefix", "max_length")}
        self._settings |= {"do_sample": False, "max_length": min(_MOST_WRITTEN, self._longest)}

    def __call__(self, text: str) -> str:
        """One text at a time and with no sampling, so that a text always gives the same result."""
        text = f"{self._prompt.strip()} {text[: 20 * self._longest]}".strip().encode(errors="replace").decode()
        given = self._tokenizer(text, truncation=True, max_length=self._longest, return_tensors="pt")
        written = self._model.generate(given.input_ids, attention_mask=given.attention_mask, **self._settings)
        return str(self._tokenizer.decode(written[0], skip_special_tokens=True)).strip()
