package ondevice.engine.chinese

import java.util.BitSet
import ondevice.engine.Cache
import ondevice.engine.INDEXED_LISTS
import ondevice.engine.Request
import ondevice.engine.WordList
import ondevice.engine.text.ANY
import ondevice.engine.text.Markup
import ondevice.engine.text.asciiLowercase
import ondevice.engine.text.back
import ondevice.engine.text.endsInLetter

private val INSIDE_MARKS = Regex("""[\p{L}\p{N}_](?:$ANY*[\p{L}\p{N}_])?""")

/** An entry may go on across a line break, which a transcript's reader turns into a comma. */
private const val WRAPS = "\r\n，"

private fun String.unwrapped() = filterNot { it in WRAPS }

/** 《围城》 also protects 围城. */
internal fun bare(entry: String): String =
    INSIDE_MARKS.find(entry)?.value.orEmpty().asciiLowercase()

/**
 * A sentence of a text, with any context from before it.
 *
 * @property starts In the text, so negative before it.
 * @property free Not context, not unfinished, and in none of the user's words.
 */
internal class Passage(
    val tokens: IntArray,
    val starts: IntArray,
    val free: BooleanArray,
    val own: IntRange,
)

internal class Passages(private val alphabet: Alphabet) {
    private class Index(list: WordList) {
        val entries = list.words.map { bare(it).unwrapped() }.filter(String::isNotEmpty).toSet()
        val lengthsByFirst =
            entries.groupBy({ it[0] }, { it.length }).mapValues { it.value.distinct() }
    }

    private val indexes = Cache(INDEXED_LISTS, ::Index)

    fun of(text: String, request: Request): Sequence<Passage> {
        val before = Markup.recent(request.before)
        val whole = before + text
        val fixed = BitSet().apply { set(0, before.length) }
        // Words have no spaces between them, so "the last word" is the last two characters.
        if (request.partial && text.endsInLetter()) {
            fixed.set(whole.back(whole.length, 2), whole.length)
        }
        for (index in request.lists.map(indexes::get)) {
            val kept = whole.indices.filter { whole[it] !in WRAPS }
            val lower = whole.asciiLowercase().unwrapped()
            for (start in lower.indices) {
                for (length in index.lengthsByFirst[lower[start]].orEmpty()) {
                    val end = minOf(start + length, lower.length)
                    if (lower.substring(start, end) in index.entries) {
                        kept.subList(start, end).forEach(fixed::set)
                    }
                }
            }
        }
        return Segment.sentences(whole, alphabet, request.heard)
            .filter(alphabet::isSimplified)
            .map { sentence ->
                val starts = sentence.starts
                Passage(
                    sentence.numbers,
                    IntArray(starts.size) { starts[it] - before.length },
                    BooleanArray(starts.size) { !fixed[starts[it]] },
                    sentence.own,
                )
            }
    }
}
