"""Write the networks as ONNX graphs, whose inputs and outputs are defined here.

They are the same in every precision and in the ORT format. convert/coreml_shapes.py has Core ML's,
and spellgcn.py has SpellGCN's. The rest of this text is for a host that runs HAT itself.

HAT reads a window of up to 14 words. Each is a mark, or up to 32 of the characters a to z, ' and 0
to 9. The marks are ^ for the start of a sentence, . for a . or ! at its end, ? for a ? there, a
comma for other punctuation, - for a hyphen between words, 0 for a number, * for an address or a
word that isn't ASCII, and = for code.

network.safetensors holds `encoders_and_buckets`, two integers, and `vocabulary`, a list of strings.
They define three numbers:

- char(c) is the place of c, from 0, in `_$#'abcdefghijklmnopqrstuvwxyz^.?,-0*=`. Every digit counts
  as 0. The first three are padding, the end, and the gap after a word.
- bucket(s) is 3 + CRC-32(s) mod (buckets - 3), with zlib's CRC.
- number(w) is 730 + the place of w in `vocabulary`. If it isn't there, it is 1 + 27x + y, for its
  last character but one and its last: 1 to 26 for a letter, and otherwise 0.

encoder.onnx takes these as int64:

- `words` [batch, words, 2] has the number of each word as typed, and of the best guess at it, which
  may be the same. Only a model with no `narrow_word_width` reads the guess.
- `grams_N` [batch, tokens, 3], for N from 1 to encoders, has a row (token, i, k) for the N
  characters at each offset k of word i, from 0. A word shorter than N is one n-gram. Then comes (2,
  i, the word's length), with 1 in place of 2 after the last word. For N up to 2, the token of a is
  char(a), and that of ab is char(a) + 38 char(b). From 3, it is the n-gram's bucket.

It gives float32: `expected` [batch, words, word width], and for each encoder `mask_N` [batch, 1, 1,
tokens] and, for each decoder layer L from 0, `keys_values_N_L` [batch, tokens, 2 * width]. Pass
each to the decoder if it has an input of that name. Any other input of either graph is a weight
that they share: pass the array of that name in network.safetensors, in its stored type.

decoder.onnx takes int64 `rows` [batch, positions, 7]. They hold a draft of the window, and then any
branches, which are other words for one place in it:

                    token  word   offset  prefix                finished     sees  first
    the first row   2      0      0       0                     0            0     0
    character k,    its    i      k       bucket(the first k    0            s     f
    from 1, of      char                  characters)
    word i
    the gap after   2      i + 1  0       bucket(the word       number(the   s     f
    word i                                and #)                word)

In the draft, s and f are 0. In a branch, i starts at the source word that it replaces, s is 1 + the
position of the draft's gap before that word, and f is the branch's own first position. Position p
attends to q if q < s or f <= q <= p, so branches don't affect each other. It gives float32:

- `log_probs` [batch, positions, 38] has the natural log probability of each next character. A
  branch's first character is read at position s - 1.
- `judged` [batch, positions, 2] has, at a gap, the verdict on the finished word and its fit. Both
  are 0 for the `paper` preset.

A branch scores three numbers: the sum of its characters' log probabilities, gaps included, and
`judged` at its last position. In a batch, pad every integer input at its end with rows of zeros.

For example, take 3 encoders, 3,072 buckets and the vocabulary "a", "cat". The window "a cta" has
the guess "a cat". Its draft is "a cta", and one branch puts "cat" for word 1:

    {"words": [[730, 730], [542, 731]],
     "grams_1": [[4, 0, 0], [2, 0, 1], [6, 1, 0], [23, 1, 1], [4, 1, 2], [1, 1, 3]],
     "grams_2": [[4, 0, 0], [2, 0, 1], [880, 1, 0], [175, 1, 1], [1, 1, 3]],
     "grams_3": [[1731, 0, 0], [2, 0, 1], [816, 1, 0], [1, 1, 3]],
     "rows": [[2, 0, 0, 0, 0, 0, 0],
              [4, 0, 1, 1731, 0, 0, 0], [2, 1, 0, 2418, 730, 0, 0],
              [6, 1, 1, 597, 0, 0, 0], [23, 1, 2, 2478, 0, 0, 0],
              [4, 1, 3, 816, 0, 0, 0], [2, 2, 0, 228, 542, 0, 0],
              [6, 1, 1, 597, 0, 3, 7], [4, 1, 2, 1490, 0, 3, 7],
              [23, 1, 3, 292, 0, 3, 7], [2, 2, 0, 1972, 731, 3, 7]]}
"""
