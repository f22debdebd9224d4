"""Compare our ELMo with the original TensorFlow model's output.

Usage: python benchmarks/elmo.py FOLDER, where FOLDER is AllenNLP's test_fixtures/elmo
"""

import argparse
import json
from pathlib import Path

import h5py
import numpy as np
import torch

from tacitly.embeddings.elmo import ElmoSettings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    options, weights = str(folder / "options.json"), str(folder / "lm_weights.hdf5")
    elmo = ElmoSettings(options_path=options, weights_path=weights).build().elmo
    # The original carried its state from sentence to sentence, so only a stream's first compares.
    firsts = [stream[0].split() for stream in json.loads((folder / "sentences.json").read_text())]
    for stream, ours in enumerate(elmo(firsts, torch.device("cpu"))):
        with h5py.File(folder / f"lm_embeddings_{stream}.hdf5") as file:
            theirs = np.hstack(file["0"][...])
        print(f"Stream {stream}: largest difference {np.abs(ours.numpy() - theirs).max():.1e}")


if __name__ == "__main__":
    main()
