package ondevice.engine.english

import java.text.Normalizer
import ondevice.engine.WordList
import ondevice.engine.tables.firstNotBelow
import ondevice.engine.text.casefold
import ondevice.engine.text.similarity
import ondevice.engine.text.singleSpaced

internal const val MOST_ENTRY_WORDS = 5

// The share of bits in which signatures may differ. It passes about 19 real misses in 20.
private const val SCREEN_SLOPE = 2.2
private const val SCREEN_FLOOR = 0.68

// A short list can afford to pass them all.
private const val SHORT_LIST = 500
private const val SHORT_SLOPE = 2.7

/**
 * Digits and symbols can't be guessed from a near miss, so entries with them are only protected.
 */
private val SPELT = Regex("""\p{sc=Latin}[\p{sc=Latin}\p{M}'’.!\&\-\x20]*+""")
private val KEY = Regex("[a-z]++(?:'[a-z]++)*+")
private val LIGATURES = "æœøłđðþı’".toList().zip("ae oe o l d d th i '".split(' ')).toMap()

internal class Entry(val text: String, val keys: List<String>, val forms: Forms)

internal fun likeness(a: Forms, b: Forms): Double {
    val spelling = similarity(a.letters, b.letters)
    val sound = similarity(a.rough, b.rough)
    return (spelling + sound + maxOf(spelling, sound)) / 3
}

/** One list of the user's words, indexed for finding those that look or sound like a text. */
internal class Entries(list: WordList, pronouncer: Pronouncer) {
    val byKeys: Map<List<String>, Entry> =
        list.words
            .map(String::singleSpaced)
            .sorted()
            .mapNotNull { written ->
                // A last stop would end a sentence.
                val text =
                    if (written.count { it == '.' } > 1) written else written.trimEnd('.', '!')
                val keys = if (SPELT.matches(text)) keys(text) else emptyList()
                val fits = keys.size in 1..MOST_ENTRY_WORDS && keys.all { it.length <= MAX_WORD }
                if (fits) Entry(text, keys, pronouncer.forms(keys)) else null
            }
            .associateBy(Entry::keys)

    val mostWords = byKeys.keys.maxOfOrNull { it.size } ?: 0
    private val entries = byKeys.values.sortedBy { it.forms.rough.length }
    private val letters = LongArray(entries.size) { signature(entries[it].forms.letters) }
    private val sounds = LongArray(entries.size) { signature(entries[it].forms.rough) }

    /** The entries whose [likeness] to the forms is at least [least], each with it. */
    fun near(forms: Forms, least: Double): List<Pair<Entry, Double>> {
        val length = forms.rough.length
        val slack = (length * (1 - least)).toInt() + 1
        val ownLetters = signature(forms.letters)
        val ownSounds = signature(forms.rough)
        val bits = ownLetters.countOneBits() + ownSounds.countOneBits()
        val slope = if (entries.size <= SHORT_LIST) SHORT_SLOPE else SCREEN_SLOPE
        val most = (maxOf(slope * (1 - least), SCREEN_FLOOR) * bits).toInt() + 1
        val found = ArrayList<Pair<Entry, Double>>()
        for (at in firstOfLength(length - slack) until firstOfLength(length + slack + 1)) {
            if (
                (letters[at] xor ownLetters).countOneBits() +
                    (sounds[at] xor ownSounds).countOneBits() > most
            ) {
                continue
            }
            val alike = likeness(forms, entries[at].forms)
            if (alike >= least) found += entries[at] to alike
        }
        return found
    }

    private fun firstOfLength(length: Int) =
        firstNotBelow(entries.size) { entries[it].forms.rough.length < length }

    private fun keys(text: String): List<String> {
        val spelt = text.casefold().map { LIGATURES[it] ?: "$it" }.joinToString("")
        val plain = Normalizer.normalize(spelt, Normalizer.Form.NFKD).filter { it.code < 0x80 }
        return KEY.findAll(plain).map { it.value }.toList()
    }

    /** The pairs of neighbours in the text, hashed to 64 bits. */
    private fun signature(text: String): Long {
        val marked = "^$text$"
        var bits = 0L
        for (at in 1 until marked.length) {
            val a = marked[at - 1].code
            val b = marked[at].code
            bits = bits or (1L shl (a * 37 + b * 11 + a * b) % 64)
        }
        return bits
    }
}
