package ondevice.engine.english

import kotlin.math.exp
import kotlin.math.ln
import kotlin.math.ln1p
import ondevice.engine.NgramModel
import ondevice.engine.features
import ondevice.engine.tables.Tensors
import ondevice.engine.tables.firstNotBelow
import ondevice.engine.text.distance
import ondevice.engine.text.similarity
import ondevice.engine.text.spaced

/** Costs take it as given that something was misheard. */
private const val SLIP_NATS = 3.0

// Of a sound-alike, and for each phoneme that differs.
private const val SOUND_COST = 2.5
private const val PHONEME_COST = 1.2
private const val MOST_SOUND_ALIKES = 5

/** With fewer, too many words share them. */
private const val LEAST_CONSONANTS = 3

/**
 * What a recogniser's words may have been said as, beside the options for typing: its recorded
 * mistakes, and sound-alikes. Its tables are read when they are first needed.
 */
internal class Mishearings(
    lexicon: Lexicon,
    errors: ErrorModel,
    ngrams: NgramModel,
    tensors: Tensors,
    private val pronouncer: Pronouncer,
) : CandidateSource(lexicon, errors, ngrams) {
    /** Of a run of words, in the transcripts. */
    private class Sightings(val heard: Double, val wrong: Double, val said: Double)

    private class Reading(val said: String, val cost: Double)

    private val counts = tensors["heard.sightings"]

    /** Rows of the run heard, the run said, and a count. */
    private val mistakes = tensors["heard.mistakes"]
    private val byHeard by lazy {
        (0 until mistakes.shape[0]).sortedBy { mistakes[it, 0] }.toIntArray()
    }
    private val runs by lazy { tensors["heard.runs"].strings() }
    private val wordsHeard by lazy {
        runs.indices.sumOf { if (' ' in runs[it]) 0 else counts[it, 0] }
    }
    private val phonemes by lazy { tensors["heard.phonemes"].strings() }
    private val bySound by lazy {
        val index = HashMap<String, IntArray>()
        for ((number, sounds) in phonemes.withIndex()) {
            if (sounds.isEmpty()) continue
            for (key in soundKeys(Forms("", sounds))) index[key] =
                (index[key] ?: IntArray(0)) + number
        }
        index
    }

    override fun forRun(typed: List<String>) = withMishearings(super.forRun(typed), typed)

    override fun wordOptions(typed: String) =
        withMishearings(super.wordOptions(typed), listOf(typed))

    override fun evidence(typed: List<String>, option: Option) = features {
        val old = sightings(typed.spaced())
        val new = sightings(option.words.spaced())
        val count = recorded(typed.spaced())[option.words.spaced()] ?: 0
        val doubts = typed.map(::sightings).map { ln((it.wrong + 0.3) / (it.heard + 1)) }
        val a = pronouncer.forms(typed)
        val b = pronouncer.forms(option.words)
        add(ln1p(count.toDouble()))
        add(ln((count + 0.1) / (old.heard - old.wrong + 1)))
        add(ln((count + 0.1) / (old.wrong + 1)))
        add(ln1p(old.heard))
        add(ln1p(new.said))
        add(ln1p(new.heard))
        add(doubts.min())
        add(doubts.max())
        add(similarity(a.phonemes, b.phonemes))
        add(similarity(a.rough, b.rough))
        add(similarity(a.consonants, b.consonants))
        add(minOf(distance(a.phonemes, b.phonemes), 6))
    }

    /**
     * How often the other words are misheard, and how much likelier than in writing they are in the
     * transcripts. They tell a weak recogniser from a good one, and the subjects on which the
     * recorded mistakes can be trusted from the rest.
     */
    override fun surroundings(sentence: Sentence): List<DoubleArray> {
        val words = sentence.keys.indices.filterNot { isMark(sentence.keys[it]) }
        val doubts = DoubleArray(sentence.size)
        val familiarities = DoubleArray(sentence.size)
        for (at in words) {
            val seen = sightings(sentence.keys[at])
            val number = sentence.numbers[at]
            val expected = if (number == UNKNOWN) 0.0 else wordsHeard * exp(ngrams.unigram(number))
            doubts[at] = 3 * (seen.wrong + 0.15) / (seen.heard + 1.5)
            familiarities[at] = ln((seen.heard + 1) / (expected + 1))
        }
        return List(sentence.size) { at ->
            features {
                for (values in listOf(doubts, familiarities)) {
                    add(3 * (values.sum() - values[at]) / (words.count { it != at } + 2))
                    add(values.getOrElse(at - 1) { 0.0 })
                    add(values.getOrElse(at + 1) { 0.0 })
                }
            }
        }
    }

    private fun withMishearings(options: List<Option>, typed: List<String>): List<Option> {
        val heard = typed.spaced()
        val spelling = typed.singleOrNull()?.let(::american)
        val found =
            options.map { Reading(it.words.spaced(), it.cost) } +
                soundAlikes(pronouncer.forms(typed)).filter {
                    it.said !in typed && (spelling == null || american(it.said) != spelling)
                } +
                recorded(heard).map { (said, count) ->
                    Reading(said, maxOf(ln(sightings(said).said / count + 10) - SLIP_NATS, 0.0))
                }
        val cheapest =
            found
                .sortedWith(compareByDescending(Reading::cost).thenByDescending(Reading::said))
                .associateBy { it.said }
        return cheapest.values.map { lexicon.option(typed.size, it.said.split(' '), it.cost) }
    }

    /** Common words: the nearest and commonest first. */
    private fun soundAlikes(forms: Forms): List<Reading> =
        soundKeys(forms)
            .flatMap { bySound[it]?.asList().orEmpty() }
            .distinct()
            .map { it to SOUND_COST + PHONEME_COST * distance(forms.phonemes, phonemes[it]) }
            .sortedBy { (number, cost) -> cost - ngrams.unigram(number) / 2 }
            .take(MOST_SOUND_ALIKES)
            .map { (number, cost) -> Reading(lexicon.words[number], cost) }

    /** Words that share one of these sound alike. A sound at the seam of two is said once. */
    private fun soundKeys(forms: Forms): List<String> {
        val consonants = forms.consonants.withoutRepeats()
        return listOfNotNull(
            forms.rough.withoutRepeats(),
            " $consonants".takeIf { consonants.length >= LEAST_CONSONANTS },
        )
    }

    private fun sightings(run: String): Sightings {
        val row = runs.indexOf(run)
        val (heard, wrong, said) =
            DoubleArray(3) { if (row < 0) 0.0 else counts[row, it].toDouble() }
        return Sightings(heard, wrong, said)
    }

    /** What was said when this was heard, and how often. */
    private fun recorded(heard: String): Map<String, Int> {
        val run = runs.indexOf(heard)
        if (run < 0) return emptyMap()
        val (first, end) =
            listOf(run, run + 1).map { least ->
                firstNotBelow(byHeard.size) { mistakes[byHeard[it], 0] < least }
            }
        return byHeard.slice(first until end).associate { runs[mistakes[it, 1]] to mistakes[it, 2] }
    }
}
