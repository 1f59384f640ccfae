package ondevice.engine.english

import kotlin.math.exp
import kotlin.math.ln
import kotlin.math.log10
import ondevice.engine.Cache
import ondevice.engine.text.isAscii
import ondevice.engine.text.isLower
import ondevice.engine.text.isTitle
import ondevice.engine.text.sharedEnd
import ondevice.engine.text.sharedStart
import ondevice.engine.text.spaced
import ondevice.engine.toInt

// The least likeness of a miss. In a long list something is near by chance, so it rises with each
// power of ten, and is higher where every typed word is a listed one.
private const val LEAST_LIKENESS = 0.32
private const val PER_DECADE = 0.09
private const val FOR_LISTED = 0.1

/** Listed words stay if they and their neighbours make each other likelier by so many nats. */
private const val HEARD_FITTING = 1.5

/** A typist chose the spelling, so it stays unless its neighbours speak against it. */
private const val TYPED_FITTING = -0.5

/** A lone ordinary word stays unless its place suits the entry, or any name, by so much more. */
private const val BETTER_FITTING = 1.5
private val NAMES = listOf("john", "mary", "david", "sarah")

/** The share of its uses that have a capital, out of 255. */
private const val MOSTLY_A_NAME = 170
private val INNER_CAPITAL = Regex("[a-z][A-Z]")

internal val IntRange.size: Int
    get() = last - first + 1

/**
 * @property words The typed words that the entry would replace.
 * @property core Those of them that differ from the entry's.
 * @property new What the core would become.
 * @property possessive The last typed word keeps its 's.
 */
internal class Miss(
    val likeness: Double,
    val words: IntRange,
    val core: IntRange,
    val new: List<String>,
    val entry: Entry,
    val possessive: Boolean,
)

/** Finds the runs of words that may have been meant as one of the user's own. */
internal class MissFinder(private val source: CandidateSource, private val pronouncer: Pronouncer) {
    private data class Run(val words: IntRange, val typed: List<String>, val possessive: Boolean)

    private val stems = Cache(1024, ::stemsOf)

    /** Likest first. The lists have [size] entries. */
    fun misses(sentence: Sentence, lists: List<Entries>, size: Int, heard: Boolean): List<Miss> {
        fun lookUp(keys: List<String>) = lists.mapNotNull { it.byKeys[keys] }
        val runs = runs(sentence, lists.maxOf { it.mostWords } + LONGEST_SPAN - 1)
        val fixed =
            sentence.keys.indices.filterTo(HashSet()) {
                !sentence.editable[it] || sentence.facts[it].listed >= INFORMAL
            }
        val recased = ArrayList<Miss>()
        for ((words, typed, possessive) in runs) {
            if (possessive && lookUp(sentence.keys.slice(words)).any()) continue
            val entries = lookUp(typed)
            if (entries.any() || stems[typed.last()].any { lookUp(typed.dropLast(1) + it).any() }) {
                fixed += words
            }
            val core = words.first..minOf(words.last, words.first + LONGEST_SPAN - 1)
            recased +=
                entries
                    .filter { lacksCapitals(sentence, words, it) }
                    .map { Miss(1.0, words, core, typed.take(LONGEST_SPAN), it, possessive) }
        }
        val least = LEAST_LIKENESS + PER_DECADE * log10(maxOf(size, 100).toDouble())
        val near = runs.flatMap { near(sentence, it, lists, fixed, least) }
        // A word that stays shields the longer runs that hold it: "a merry" is no miss of Mary.
        return tightest(recased + near).filterNot { it !in recased && fits(sentence, it, heard) }
    }

    /** Whether it is also ordinary words in lower case, as Bill is and PyTorch isn't. */
    fun isCommon(entry: Entry): Boolean =
        !INNER_CAPITAL.containsMatchIn(entry.text) &&
            entry.keys.map(source.lexicon::number).all {
                it != UNKNOWN && source.lexicon.capitals[it] < MOSTLY_A_NAME
            }

    /** Words that single spaces join, and the same without a final 's. */
    private fun runs(sentence: Sentence, longest: Int) = buildList {
        for (first in 0 until sentence.size) {
            for (last in first until minOf(first + longest, sentence.size)) {
                if (
                    sentence.typed[last].isEmpty() || (last > first && !sentence.joinable[last - 1])
                ) {
                    break
                }
                val typed = sentence.keys.slice(first..last)
                add(Run(first..last, typed, false))
                if (typed.last().endsWith("'s")) {
                    add(Run(first..last, typed.dropLast(1) + typed.last().dropLast(2), true))
                }
            }
        }
    }

    private fun near(
        sentence: Sentence,
        run: Run,
        lists: List<Entries>,
        fixed: Set<Int>,
        least: Double,
    ): List<Miss> {
        val (words, typed, possessive) = run
        if (words.all(fixed::contains) || !words.all(sentence.editable::get)) return emptyList()
        val forms = pronouncer.forms(typed)
        val bar = least + FOR_LISTED * words.all(sentence::isListed).toInt()
        return lists
            .flatMap { it.near(forms, bar) }
            .mapNotNull { (entry, alike) ->
                val head = sharedStart(typed, entry.keys)
                val tail = sharedEnd(typed.drop(head), entry.keys.drop(head))
                val core = words.first + head..words.last - tail
                val new = entry.keys.subList(head, entry.keys.size - tail)

                // Shared words don't make "Aisha Khan" a miss of Aisha Rahman, and a surname alone
                // is no miss of the whole name.
                fun isAnotherName(): Boolean {
                    val own =
                        likeness(
                            pronouncer.forms(typed.subList(head, typed.size - tail)),
                            pronouncer.forms(new),
                        )
                    return own < least + 2 * FOR_LISTED * core.all(sentence::isListed).toInt() ||
                        listOf(entry.keys.drop(1), entry.keys.dropLast(1)).any {
                            likeness(forms, pronouncer.forms(it)) >= alike
                        }
                }
                when {
                    core.size !in 1..LONGEST_SPAN ||
                        new.size !in 1..LONGEST_SPAN ||
                        core.any(fixed::contains) -> null
                    possessive && entry.keys.last().endsWith("'s") -> null
                    entry.keys.size > 1 && isAnotherName() -> null
                    else -> Miss(alike, words, core, new, entry, possessive)
                }
            }
    }

    /** Whether common words belong in their context: "a question mark". */
    private fun fits(sentence: Sentence, miss: Miss, heard: Boolean): Boolean {
        if (!miss.core.all(sentence::isListed)) return false
        val fit = source.ngrams.cohesion(sentence.numbers, miss.core)
        return fit >= (if (heard) HEARD_FITTING else TYPED_FITTING) ||
            !mayReplace(sentence.numbers, miss, fit, heard)
    }

    /** Whether the context asks for Jim in place of "gym". A recogniser may lack a rare word. */
    private fun mayReplace(numbers: IntArray, miss: Miss, fit: Double, heard: Boolean): Boolean {
        val at = miss.words.first
        val isName = miss.entry.text.isTitle()
        val isOrdinary =
            miss.words.size == 1 && source.lexicon.capitals[numbers[at]] < MOSTLY_A_NAME
        if (!isOrdinary || (heard && !isName)) return true
        fun fitOf(new: List<String>): Double {
            val row = numbers.take(at) + new.map(source.lexicon::number) + numbers.drop(at + 1)
            return source.ngrams.cohesion(row.toIntArray(), at until at + new.size)
        }
        val own = fitOf(miss.new)
        val best =
            if (isName) maxOf(own, ln(NAMES.map { exp(fitOf(listOf(it))) }.average())) else own
        return best - fit >= BETTER_FITTING
    }

    /** Whether an entry that is no common word, or has an accent, is written otherwise. */
    private fun lacksCapitals(sentence: Sentence, words: IntRange, entry: Entry): Boolean {
        val typed = sentence.typed.slice(words).spaced()
        val isPlain = entry.text.isLower() && entry.text.isAscii()
        return words.all(sentence.editable::get) &&
            !(isPlain ||
                typed.startsWith(writeOwn(entry.text, typed, opens = false)) ||
                isCommon(entry))
    }

    /** Likest first, and none that takes in a neighbour which makes it no liker. */
    private fun tightest(misses: List<Miss>): List<Miss> {
        val byEntry = HashMap<String, MutableList<IntRange>>()
        return misses
            .sortedWith(compareByDescending(Miss::likeness).thenBy { it.words.size })
            .filter { miss ->
                val likelier = byEntry.getOrPut(miss.entry.text, ::ArrayList)
                val isTight =
                    likelier.none {
                        it != miss.words && it.first in miss.words && it.last in miss.words
                    }
                if (isTight) likelier.add(miss.words)
                isTight
            }
    }
}
