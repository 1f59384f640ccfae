package ondevice.engine.chinese

import kotlin.math.exp
import ondevice.engine.Change
import ondevice.engine.Choice
import ondevice.engine.Completions
import ondevice.engine.Keystrokes
import ondevice.engine.PLAUSIBLE_LIFT
import ondevice.engine.Span
import ondevice.engine.WordList
import ondevice.engine.text.Markup
import ondevice.engine.text.codePointLength
import ondevice.engine.text.upTo
import ondevice.engine.window

/** What may follow the characters at a cursor, by the n-grams and the user's words. */
internal class ChineseKeystrokes(private val source: CandidateSource) : Keystrokes {
    private val alphabet = source.alphabet
    private val completions = Completions()

    override fun isValid(text: String) =
        text.length == 1 ||
            (text.length <= LONGEST_WORD && source.lexicon.zipf(alphabet.numbers(text)) > 0)

    /** The run of characters before the cursor, as far back as a word can reach. */
    override fun wordAt(text: String, cursor: Int, lists: List<WordList>) =
        Span(
            cursor - text.upTo(cursor, LONGEST_ENTRY).takeLastWhile { it in COMMON_HAN }.length,
            cursor,
        )

    override fun choices(
        text: String,
        word: Span,
        lists: List<WordList>,
        limit: Int,
    ): List<Choice> {
        val cursor = word.end
        val before = Markup.recent(text, cursor).let { it.upTo(it.length, 4 * LONGEST_ENTRY) }
        val sentence = Segment.sentences(before + "的", alphabet).lastOrNull()
        if (sentence == null || sentence.starts.last() != before.length) return emptyList()
        val tokens = sentence.numbers.window(-MARGIN, sentence.numbers.lastIndex)
        val next =
            if (alphabet.isSimplified(sentence)) nextCharacters(tokens, cursor, limit)
            else emptyMap()

        val typed = source.ngrams.score(tokens).logProbs
        val own = LinkedHashMap<Change, Double>()
        for (start in word.start until cursor) {
            // How much likelier the characters are as the start of an entry than as any text.
            val odds = completions.ownChance(lists) / exp(typed.takeLast(cursor - start).sum())
            for (entry in completions.complete(text.substring(start, cursor), lists)) {
                if (entry.codePointLength > cursor - start) own[Change(start, cursor, entry)] = odds
            }
        }
        val total = 1 + own.values.sum()
        return (next + own)
            .entries
            .sortedByDescending { it.value }
            .map { (change, chance) -> Choice(chance / total, change) }
    }

    private fun nextCharacters(tokens: IntArray, cursor: Int, limit: Int): Map<Change, Double> {
        val context = tokens.window(tokens.size - MARGIN, tokens.size)
        val chances =
            DoubleArray(alphabet.size) {
                exp(source.ngrams.score(context + it, PLAUSIBLE_LIFT).total)
            }
        val total = chances.sum()
        return (FIRST_CHARACTER until alphabet.size)
            .sortedByDescending(chances::get)
            .take(limit)
            .associate {
                Change(cursor, cursor, alphabet.spell(intArrayOf(it))) to chances[it] / total
            }
    }
}
