package ondevice.engine

import ondevice.engine.chinese.CandidateSource as ChineseCandidates
import ondevice.engine.chinese.Chinese
import ondevice.engine.chinese.ChineseKeystrokes
import ondevice.engine.chinese.ChineseNearMisses
import ondevice.engine.chinese.SpellGcn
import ondevice.engine.english.CandidateSource as EnglishCandidates
import ondevice.engine.english.English
import ondevice.engine.english.EnglishKeystrokes
import ondevice.engine.english.EnglishNearMisses
import ondevice.engine.english.ErrorModel
import ondevice.engine.english.Hat
import ondevice.engine.english.Lexicon
import ondevice.engine.english.MISFIRE
import ondevice.engine.english.Mishearings
import ondevice.engine.english.Pronouncer
import ondevice.engine.english.Proposer
import ondevice.engine.english.wordNgrams
import ondevice.engine.tables.Tensors

/** Puts a language together from the files of its bundle. */
internal class Loading(private val bundle: Bundle, private val sessions: Sessions) {
    private val tables = Tensors(bundle.file("tables.safetensors"))
    private val rankers = Tensors(bundle.file("ranker.safetensors"))
    private val own = Tensors(bundle.file("vocabulary.safetensors"))

    fun load(): Loaded =
        when (bundle.language) {
            Language.ENGLISH -> english()
            Language.CHINESE -> chinese()
        }

    private fun english(): Loaded {
        val lexicon = Lexicon(tables)
        val errors = ErrorModel(tables)
        val ngrams = wordNgrams(tables)
        val pronouncer = Pronouncer(own)
        val typing = Proposer(EnglishCandidates(lexicon, errors, ngrams))
        val typed = English.Stages(typing, Ranker(rankers, "screen"))
        val heard =
            if ("heard.runs" in rankers) {
                English.Stages(
                    Proposer(Mishearings(lexicon, errors, ngrams, rankers, pronouncer)),
                    Ranker(rankers, "asr_screen"),
                )
            } else {
                typed
            }
        val english = English(Hat(bundle, sessions), typed, heard)
        return assemble(
            english,
            EnglishNearMisses(typing, pronouncer),
            EnglishKeystrokes(typing.source),
        )
    }

    private fun chinese(): Loaded {
        val source = ChineseCandidates(tables)
        val chinese = Chinese(source, SpellGcn(bundle, sessions))
        return assemble(chinese, ChineseNearMisses(source, own), ChineseKeystrokes(source))
    }

    private fun assemble(usual: Doubter, nearMisses: Doubter, keystrokes: Keystrokes): Loaded {
        val pullThresholds =
            Source.entries.associateWith { own["thresholds"].real(it.ordinal).toDouble() }
        val misfire = if (bundle.language == Language.ENGLISH) MISFIRE else 1.0
        return Loaded(
            Pipeline(usual, bySource(rankers), bundle.thresholds, misfire),
            Pipeline(nearMisses, bySource(own), pullThresholds),
            keystrokes,
        )
    }

    /** A source without a ranker of its own has the general one. */
    private fun bySource(tensors: Tensors): Map<Source, Ranker> {
        val general = Ranker(tensors, "ranker")
        return Source.entries.associateWith {
            if ("${it.key}.0.weight" in tensors) Ranker(tensors, it.key) else general
        }
    }
}
