package ondevice.engine.english

import kotlin.math.exp
import ondevice.engine.Change
import ondevice.engine.Choice
import ondevice.engine.Completions
import ondevice.engine.Keystrokes
import ondevice.engine.NO_ITEM
import ondevice.engine.PLAUSIBLE_LIFT
import ondevice.engine.Span
import ondevice.engine.WordList
import ondevice.engine.text.HAN
import ondevice.engine.text.Markup
import ondevice.engine.text.WORD
import ondevice.engine.text.casefold
import ondevice.engine.text.endsInLetter
import ondevice.engine.text.from
import ondevice.engine.text.hasCapital
import ondevice.engine.text.hasLetterAt
import ondevice.engine.text.isLower
import ondevice.engine.text.isSpace
import ondevice.engine.text.spaced
import ondevice.engine.text.straightApostrophes
import ondevice.engine.text.upTo
import ondevice.engine.text.words

/** The commonest completions are the only ones that are scored. */
private const val MOST_WORDS = 3000

/** The error model's costs take it as given that a slip was made. */
private const val SLIP_NATS = 2.0

/** Of a word that the n-grams don't know. */
private const val LETTER_NATS = 2.5

/** That one of the user's phrases goes on, once it is begun. */
private const val PHRASE_CHANCE = 0.3

private const val PART = """[[\p{L}\p{M}\p{N}]&&[^$HAN]]++"""
private val HEAD = Regex("""(?:$PART['’]?)++\z""")
private val CHUNK = Regex("""$PART(?:$PART|[-.'’+#&/])*+\z""")
private val SPELLABLE = Regex("[A-Za-z0-9'’]+")
private val TAIL = Regex("^(?:['’]?$PART)++")
private val SHOUTING = Regex("""(?<![$WORD])\p{Lu}{2,} \p{Lu}{2,} \n?\z""")

/** What the word at a cursor may become, by the n-grams and the error model. */
internal class EnglishKeystrokes(private val source: CandidateSource) : Keystrokes {
    private class Guess(val numbers: IntArray, val chance: Double)

    private val lexicon = source.lexicon
    private val completions = Completions()

    override fun isValid(text: String) = Segment.keys(text).all { lexicon.facts(it).listed > 0 }

    override fun wordAt(text: String, cursor: Int, lists: List<WordList>): Span? {
        val head = HEAD.find(text.upTo(cursor, 2 * MAX_WORD))?.value.orEmpty()
        val tail = TAIL.find(text.from(cursor, 2 * MAX_WORD))?.value.orEmpty()
        // One of the user's words is completed whole, whatever it holds: Coca-Cola, Müller.
        val chunk = CHUNK.find(text.upTo(cursor, 2 * MAX_WORD))?.value
        if (chunk != null && lists.any() && !SPELLABLE.matches(chunk + tail)) {
            val own = Span(cursor - chunk.length, cursor + tail.length)
            val rests = restOfPhrases(Markup.recent(text, own.start), chunk + tail, lists)
            if (completions.complete(chunk + tail, lists).any() || rests.any()) return own
        }
        val start = cursor - head.length
        val end = if (head.isNotEmpty() || tail.hasLetterAt(0)) cursor + tail.length else cursor
        if (start == end && start > 0 && !text[start - 1].isSpace()) return null
        val before = Markup.recent(text, start)
        val word = text.substring(start, end).trimEnd('\'', '’').ifEmpty { "a" }
        val isWhole =
            Segment.tokens(before + word + text.from(end, Markup.BEFORE_LENGTH)).any {
                it.start == before.length &&
                    it.end == before.length + word.length &&
                    !isMark(it.key)
            }
        return if (isWhole) Span(start, end) else null
    }

    override fun choices(
        text: String,
        word: Span,
        lists: List<WordList>,
        limit: Int,
    ): List<Choice> {
        val typed = text.substring(word.start, word.end)
        val key = typed.lowercase().straightApostrophes()
        val before = Markup.recent(text, word.start)
        val sentence = Segment.sentences("$before a").last()
        val context =
            (listOf(NO_ITEM) + sentence.dropLast(1).map { lexicon.number(it.key) })
                .takeLast(2)
                .toIntArray()
        val guesses = guesses(key, context)
        val unknown = guess(context, intArrayOf(UNKNOWN), LETTER_NATS * key.length)

        val cased = (before.drop(sentence[0].start) + typed).hasCapital()
        val opens = sentence.size == 2 && !before.isLower()
        val like =
            typed.ifEmpty {
                if (SHOUTING.containsMatchIn(before)) "AA" else if (opens) "A" else "a"
            }
        val own = if (key.isEmpty()) emptyList() else completions.complete(key, lists)
        val spelt = own.associate { it.casefold() to writeOwn(it, like, opens) }
        val listed =
            spelt.values.associateWith { completions.ownChance(lists) } +
                restOfPhrases(before, typed, lists).associateWith { PHRASE_CHANCE }
        val found = listed.mapKeysTo(LinkedHashMap()) { unwritten(it.key, text, word.end) }
        val total =
            (if (key.isEmpty()) 1.0 else guesses.sumOf { it.chance } + unknown.chance) +
                found.values.sum()
        val apostrophe = usualApostrophe(before)
        for (guess in guesses.sortedByDescending { it.chance }.take(2 * limit + 1)) {
            val words = guess.numbers.map(lexicon.words::get)
            val written = spelt[words.spaced()] ?: lexicon.write(words, like, cased, apostrophe)
            found[written] = (found[written] ?: 0.0) + guess.chance
        }
        return found.entries
            .sortedByDescending { it.value }
            .map { (written, chance) ->
                Choice(chance / total, Change(word.start, word.end, written))
            }
    }

    /** Completions, and then corrections. */
    private fun guesses(key: String, context: IntArray): List<Guess> {
        val guesses = ArrayList<Guess>()
        for (number in lexicon.words.indices) {
            if (guesses.size == MOST_WORDS) break
            if (lexicon.words.startsWith(number, key) && lexicon.canProduce(number)) {
                guesses += guess(context, intArrayOf(number), 0.0)
            }
        }
        if (key.endsInLetter() && SPELLABLE.matches(key) && lexicon.facts(key).listed < INFORMAL) {
            source.forWord[key].mapTo(guesses) { guess(context, it.numbers, it.cost + SLIP_NATS) }
        }
        return guesses
    }

    private fun guess(context: IntArray, numbers: IntArray, cost: Double) =
        Guess(numbers, exp(source.ngrams.score(context + numbers, PLAUSIBLE_LIFT).total - cost))

    /** The entries that began before the word at the cursor, from that word on. */
    private fun restOfPhrases(before: String, typed: String, lists: List<WordList>): List<String> {
        val words =
            if (lists.any() && before.endsWith(' ')) before.words().takeLast(MOST_ENTRY_WORDS - 1)
            else emptyList()
        return (1..words.size).flatMap { count ->
            completions.complete((words.takeLast(count) + typed).spaced(), lists).map {
                it.split(' ', limit = count + 1).last()
            }
        }
    }

    /** The entry's first word alone, if the text has the rest already. */
    private fun unwritten(entry: String, text: String, end: Int): String {
        val first = entry.substringBefore(' ')
        return if (text.startsWith(entry.drop(first.length), end, ignoreCase = true)) first
        else entry
    }
}
