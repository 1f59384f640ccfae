package ondevice.engine.chinese

import kotlin.math.ln
import ondevice.engine.Cache
import ondevice.engine.Change
import ondevice.engine.Doubt
import ondevice.engine.Doubter
import ondevice.engine.INDEXED_LISTS
import ondevice.engine.Request
import ondevice.engine.WordList
import ondevice.engine.clip
import ondevice.engine.features
import ondevice.engine.lead
import ondevice.engine.tables.Tensors
import ondevice.engine.window

/**
 * Characters stay if they are tied to their context by so many nats more than the entry would be.
 */
private const val FITTING = 3.0

/** A word gives way to a name only where that, or a pronoun, is tied by so many more. */
private const val BETTER_FITTING = 3.0
private const val PRONOUN = "他"

/** Powers of ten that tell a word from a name, since the lexicon holds names too. */
private const val FAR_COMMONER = 2.0

/** Doubts about characters that sound or look like the user's own words. */
internal class ChineseNearMisses(private val source: CandidateSource, tensors: Tensors) : Doubter {
    private val passages = Passages(source.alphabet)
    private val finder = MissFinder(source, tensors)
    private val indexes = Cache(INDEXED_LISTS) { list: WordList -> finder.Index(list) }

    override fun doubts(text: String, request: Request): Sequence<Doubt> {
        val lists = request.lists.map(indexes::get)
        val setting = features {
            add(ln(lists.sumOf { it.size }.toDouble()))
            add(request.heard)
        }
        return passages.of(text, request).flatMap { passage ->
            val sites = LinkedHashMap<Int, MutableList<Miss>>()
            for (miss in misses(text, passage, lists)) {
                for (at in miss.changed) sites.getOrPut(at, ::ArrayList).let {
                    if (it.size < MOST_OPTIONS) it += miss
                }
            }
            sites.values.map { misses ->
                val rows = misses.map { describe(passage.tokens, it) + setting }
                Doubt(
                    rows.mapIndexed { index, row ->
                        row + rows.lead(index) { it[0] } + rows.lead(index) { it[1] }
                    }
                ) {
                    misses.map {
                        Change(
                            passage.starts[it.first],
                            passage.starts[it.first] + it.ways.size,
                            it.entry,
                        )
                    }
                }
            }
        }
    }

    /** The longest and likest first. */
    private fun misses(text: String, passage: Passage, lists: List<MissFinder.Index>): List<Miss> {
        // A space stands for all that no edit may touch, or span.
        val typed =
            passage.tokens.withIndex().joinToString("") { (at, token) ->
                val isCharacter =
                    token >= FIRST_CHARACTER || token == Mark.UNKNOWN || token == Mark.FOREIGN
                text
                    .getOrNull(passage.starts[at])
                    ?.takeIf { isCharacter && it in COMMON_HAN }
                    ?.toString() ?: " "
            }
        return finder
            .misses(typed, lists)
            .filter {
                it.first in passage.own &&
                    text.startsWith(typed.substring(it.tokens), passage.starts[it.first])
            }
            .filter { it.changed.all(passage.free::get) && !fits(passage.tokens, it) }
            .sortedBy { miss -> miss.ways.sumOf { it.ordinal } - 2 * miss.ways.size }
    }

    private fun fits(tokens: IntArray, miss: Miss): Boolean {
        fun fitOf(new: IntArray) =
            source.ngrams.cohesion(
                tokens.copyOf(miss.first) + new + tokens.drop(miss.tokens.last + 1),
                miss.first until miss.first + new.size,
            )
        val typed = tokens.sliceArray(miss.tokens)
        val pulled = source.alphabet.numbers(miss.entry)
        val (old, new) = fitOf(typed) to fitOf(pulled)
        return old - maxOf(new, 0.0) >= FITTING ||
            (zipf(typed) - zipf(pulled) >= FAR_COMMONER &&
                maxOf(new, fitOf(source.alphabet.numbers(PRONOUN))) - old < BETTER_FITTING)
    }

    private fun zipf(numbers: IntArray) =
        if (numbers.size > LONGEST_WORD) 0.0 else source.lexicon.zipf(numbers)

    /** The n-gram gain and the length come first. */
    private fun describe(tokens: IntArray, miss: Miss) =
        features {
                val end = miss.tokens.last + 1
                val pulled = source.alphabet.numbers(miss.entry)
                val old = Reading(source, tokens.window(miss.first - MARGIN, end + MARGIN))
                val new = Reading(source, inContext(tokens, miss.first, end, pulled))
                add(new.scores.total - old.scores.total)
                add(minOf(new.size, 6))
                for (way in Way.entries) add(minOf(miss.ways.count { it == way }, 4))
                add(miss.ways.first() == Way.EQUAL)
                add(miss.ways.last() == Way.EQUAL)
                for (side in listOf(old, new)) add(side.scores.logProbs.take(side.size).average())
                add(new.division - old.division)
                add(old.details)
                add(new.details)
            }
            .clip(LIMIT)
}
