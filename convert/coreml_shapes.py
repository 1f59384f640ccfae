"""The files and the input sizes of the Core ML programs.

Before iOS 18 only one input of a model may have enumerated shapes, and the rest must be fixed. So
the n-grams of all encoders share an input, and all that the decoder is given has the largest size.

The packages take a batch of one, and int32 where the ONNX graphs of `ondevice.export` take int64. A
host pads with zeros to the next size, and ignores the outputs for the padding.

- The encoder takes `words` [1, 24, 2] and `grams` [encoders, tokens, 3], which is all `grams_N`
  stacked. It gives ONNX's outputs in float16, always for 24 words and 512 tokens.
- The decoder takes `rows` [1, positions, 7] and every output of the encoder, unchanged. It gives
  `log_probs` and `judged` in float32. If a draft and its branches have more than 2,048 rows, the
  branches are divided among several calls, each with the draft and with `first` renumbered.
- SpellGCN takes `tokens` [1, tokens], and gives `log_probs` in float32.

Each package holds all of its weights, so network.safetensors has only `encoders_and_buckets` and
`vocabulary`. coreml_networks.py does all this in Python.
"""

from ondevice.core.chinese import MAX_SENTENCE
from ondevice.models.hat import MAX_WORDS

ENCODER, DECODER, SPELLGCN = (f"{name}.mlpackage" for name in ("encoder", "decoder", "spellgcn"))

WORDS = MAX_WORDS
TOKENS = (32, 64, 128, 256, 512)  # a window of the longest words has 462
POSITIONS = (32, 64, 128, 256, 512, 1024, 2048)  # fp16 counts no further
CHARACTERS = (16, 32, 48, 64, MAX_SENTENCE)
