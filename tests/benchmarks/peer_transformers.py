"""transformers on PyTorch at its best: no gradients, its cache, and the head on the last position only."""

from functools import cache
from importlib.util import find_spec
from inspect import signature

from tests.benchmarks.measuring import MissingPeer, Samples, Setup, python, random_ids, timed
from tests.benchmarks.originals import original_folder

TRANSFORMERS = "transformers"

SCRIPT = """
import sys, torch
from transformers import AutoModelForCausalLM, AutoTokenizer

folder, threads = sys.argv[1:]
torch.set_num_threads(int(threads))
tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder)
with torch.inference_mode():
    logits = model(**tokenizer("The sky is", return_tensors="pt")).logits[0, -1]
for share, id in zip(*logits.softmax(0).topk(10)):
    print(repr(tokenizer.decode(id)), float(logits[id]), float(share))
"""


def prompt(setup: Setup, length: int, times: int = 2) -> Samples:
    """Running a new prompt of `length` tokens."""
    torch, model = _torch(setup.threads), _model()
    with torch.inference_mode():
        return timed(lambda: model(torch.tensor([random_ids(length)]), logits_to_keep=1), times)


def writing(setup: Setup, length: int, times: int, dials: dict) -> Samples:
    """Drawing one more token, `times` over, after a prompt of `length` tokens."""
    torch, model = _torch(setup.threads), _model()
    from transformers import DynamicCache

    stages, ids, past = _stages(**dials), torch.tensor([random_ids(length)]), DynamicCache()
    cache_name = "cache" if "cache" in signature(model.forward).parameters else "past_key_values"

    def step():
        nonlocal ids
        logits = model(ids, **{cache_name: past}, logits_to_keep=1).logits[:, -1]
        ids = torch.multinomial(stages(ids, logits).softmax(-1), 1)

    with torch.inference_mode():
        return timed(step, times, warm_ups=2)


def sampling(setup: Setup, logits, times: int, dials: dict) -> Samples:
    torch = _torch(setup.threads)
    stages, scores = _stages(**dials), torch.tensor(logits)[None]
    with torch.inference_mode():
        return timed(lambda: stages(None, scores).softmax(-1), times)


def script(setup: Setup) -> Samples:
    """A fresh process that prints the top ten tokens after "The sky is"."""
    _require()
    folder = original_folder()
    return timed(lambda: python("-c", SCRIPT, folder, setup.threads, HF_HUB_OFFLINE="1"), 1, warm_ups=0)


def _require():
    if not (find_spec("torch") and find_spec("transformers")):
        raise MissingPeer("install the benchmark extra")


def _torch(threads):
    _require()
    import torch

    torch.set_num_threads(threads)
    return torch


@cache
def _model():
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers.AutoModelForCausalLM.from_pretrained(original_folder(), dtype="float32").eval()


def _stages(temperature, top_k, top_p):
    from transformers import LogitsProcessorList, TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

    cut = [TopKLogitsWarper(top_k)] if top_k else []
    return LogitsProcessorList([TemperatureLogitsWarper(temperature), *cut, TopPLogitsWarper(top_p)])
