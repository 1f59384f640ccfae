package ondevice.engine.english

import ondevice.engine.Cache
import ondevice.engine.INDEXED_LISTS
import ondevice.engine.Request
import ondevice.engine.WordList
import ondevice.engine.text.Markup
import ondevice.engine.text.SPACE
import ondevice.engine.text.WORD
import ondevice.engine.text.anyOf
import ondevice.engine.text.from
import ondevice.engine.text.isAscii
import ondevice.engine.text.isUpper
import ondevice.engine.text.matchesNear
import ondevice.engine.text.upTo
import ondevice.engine.toInt

private const val LONGEST_ACRONYM = 5

/** Of a sentence's tokens; from here on it is a line of code. */
private const val CODE_SHARE = 0.2

/** More UTF-16 units than a cut's pattern can read on either side. */
private const val CUT_REACH = 420

private val GRAPHEME = Regex("""\X""")
private val TAIL = Regex("""(\p{L}{1,32})([.,;:!?]?)\n?\z""")
private val HEAD = Regex("""^\p{L}{1,32}""")

/**
 * What can stand inside a word: a tag, an entity, emphasis, a bracket, or a slip for an apostrophe.
 */
private val GLUE =
    anyOf(
        "</?(?!br(?![$WORD]))[A-Za-z][^<>]{0,80}>",
        "&(?!nbsp)#?[$WORD]{1,8};",
        """(?!\]\()[*\[\]()‘′"]{1,3}""",
        ";(?=(?:[dmst]|ll|re|ve)(?![$WORD]))",
    )

// A word is only part of one if it is glued to letters, hyphenated, or clipped ('cause, goin').
private val CUT_BEFORE =
    Regex("""(?<=\p{L}(?:$GLUE|-\r?\n))|(?<=['’])(?![^\n]{0,200}?[^$SPACE]['’](?!\p{L}))[a-z]""")
private val CUT_AFTER =
    Regex("""(?<=[nNsS])(?=['’])(?<!(?<!\p{L})['‘]\p{L}[^\n]{0,200})|$GLUE\p{L}|-(?![$WORD\-])""")
private val WRAPPED_BEFORE = Regex("""([A-Za-z]{1,32})\r?\n\z""")
private val WRAPPED_AFTER = Regex("""^\r?\n([a-z]{1,32})""")
private val LINE_ABOVE = Regex("""([^\r\n]{1,100})\r?\n\z""")
private val LINE_BELOW = Regex("""^ ?\r?\n([^\r\n]{1,100})""")

/** The user's words and phrases, by their first word. Each of their words is a key. */
private typealias Phrases = Map<String, List<List<String>>>

/** Turns text into what the models read, withholding the words that their setting protects. */
internal class Reader(private val lexicon: Lexicon) {
    private val phrases =
        Cache(INDEXED_LISTS) { (list, heard): Pair<WordList, Boolean> -> index(list, heard) }

    /** The sentences that have a word to edit. */
    fun sentences(text: String, request: Request): Sequence<Pair<Place, Sentence>> {
        val indexes = request.lists.map { phrases[it to request.heard] }
        val whole = leadIn(request.before, text, indexes) + text
        val start = whole.length - text.length
        val apostrophe = usualApostrophe(text)
        val finished =
            if (request.partial) whole.removeSuffix("'").removeSuffix("’").length else Int.MAX_VALUE
        return Segment.sentences(whole, request.heard).mapNotNull { all ->
            val tokens =
                if (all.last().end >= finished && !isMark(all.last().key)) all.dropLast(1) else all
            read(whole, tokens, start, indexes, request)?.let {
                Place(text, apostrophe, -start, tokens) to it
            }
        }
    }

    private fun index(list: WordList, heard: Boolean): Phrases =
        list.words
            // "Yahoo!" also protects "Yahoo".
            .map { Segment.keys(it, heard).dropWhile(::isMark).dropLastWhile(::isMark).map(::stem) }
            .filter { it.isNotEmpty() }
            .let { all ->
                all.flatten().associateWith { listOf<List<String>>() } + all.groupBy { it[0] }
            }

    /**
     * The context to read before a text. The two are parted by a space unless they share a word.
     */
    private fun leadIn(before: String, text: String, indexes: List<Phrases>): String {
        val recent = Markup.recent(before)
        val (letters, stop) =
            TAIL.find(recent.upTo(recent.length, 2 * MAX_WORD))?.destructured ?: return recent
        val head = HEAD.find(text.from(0, MAX_WORD))?.value ?: return recent
        val word = (letters + head).lowercase()
        val isShared = stop.isEmpty() && (word in lexicon.words || indexes.any { word in it })
        return if (isShared) recent else "$recent "
    }

    /** Nothing before [start] may be edited. */
    private fun read(
        text: String,
        written: List<Token>,
        start: Int,
        indexes: List<Phrases>,
        request: Request,
    ): Sentence? {
        if (written.none { it.editable && it.start >= start }) return null
        val tokens = withoutFragments(text, written)
        val keys = tokens.map(Token::key)
        if (keys.count { it == Mark.CODE } >= CODE_SHARE * keys.size) return null
        val typed =
            tokens
                .map { if (isMark(it.key)) "" else text.substring(it.start, it.end) }
                .map { if (request.heard) it.lowercase() else it }
        val isShouting =
            typed.filter { it.length > 1 }.let { it.size > 1 && it.all(String::isUpper) }
        val editable =
            BooleanArray(keys.size) { at ->
                val isAcronym =
                    !isShouting && typed[at].length in 2..LONGEST_ACRONYM && typed[at].isUpper()
                tokens[at].editable && tokens[at].start >= start && !isAcronym
            }
        if (indexes.any()) protectPhrases(text, tokens, indexes, request, editable)
        protect(keys.map(::stem), indexes, editable)
        val joinable =
            tokens.zipWithNext { a, b ->
                request.heard || (b.start == a.end + 1 && text[a.end] == ' ')
            }
        return if (true in editable)
            Sentence(keys, editable.asList(), joinable + false, typed, lexicon)
        else null
    }

    /** The user's phrases may go on across a line break. */
    private fun protectPhrases(
        text: String,
        tokens: List<Token>,
        indexes: List<Phrases>,
        request: Request,
        editable: BooleanArray,
    ) {
        fun keys(line: MatchResult?) =
            Segment.keys(line?.groupValues?.get(1).orEmpty(), request.heard)
        val opened = (tokens[0].key == Mark.START).toInt()
        val isBelow = text.getOrNull(tokens[0].start - 1) == '\n'
        val head = keys(if (isBelow) LINE_ABOVE.find(text.upTo(tokens[0].start, 102)) else null)
        val tail = keys(LINE_BELOW.find(text.from(tokens.last().end, 103)))
        val stems = (head + tokens.drop(opened).map(Token::key) + tail).map(::stem)
        for ((at, stem) in stems.withIndex()) {
            for (phrase in indexes.flatMap { it[stem].orEmpty() }) {
                val run = stems.subList(at, minOf(at + phrase.size, stems.size))
                if (run == if (request.partial) phrase.take(run.size) else phrase) {
                    val first = at - head.size + opened
                    for (token in maxOf(first, 0) until minOf(first + run.size, tokens.size)) {
                        editable[token] = false
                    }
                }
            }
        }
    }

    private fun protect(stems: List<String>, indexes: List<Phrases>, editable: BooleanArray) {
        for ((at, stem) in stems.withIndex()) {
            if (indexes.any { index -> stemsOf(stem).any { listOf(it) in index[it].orEmpty() } }) {
                editable[at] = false
            }
            // A contraction that a tokeniser has spaced out keeps its spacing.
            if (at > 0 && (stem == "n't" || (stem == "t" && stems[at - 1].endsWith('n')))) {
                editable.fill(false, at - 1, at + 1)
            }
        }
    }

    private fun stem(key: String) = key.removeSuffix("'s")

    /** A part of a word is hidden, and so can't speak for or against a valid word beside it. */
    private fun withoutFragments(text: String, tokens: List<Token>): List<Token> {
        val cut = tokens.map { it.editable && (!isWhole(text, it) || isWrapped(text, it)) }
        return tokens.mapIndexed { at, token ->
            val isBeside = cut.getOrNull(at - 1) == true || cut.getOrNull(at + 1) == true
            when {
                cut[at] -> Token(token.start, token.end, Mark.OPAQUE)
                isBeside && token.key in lexicon.words -> Token(token.start, token.end, token.key)
                else -> token
            }
        }
    }

    /** Whether it is no word, but makes one with the letters across a line break. */
    private fun isWrapped(text: String, token: Token): Boolean {
        if (token.key in lexicon.words) return false
        val before = WRAPPED_BEFORE.find(text.upTo(token.start, MAX_WORD + 2))?.groupValues?.get(1)
        val after = WRAPPED_AFTER.find(text.from(token.end, MAX_WORD + 2))?.groupValues?.get(1)
        return (before != null && before.lowercase() + token.key in lexicon.words) ||
            (after != null && token.key + after in lexicon.words)
    }

    private fun isWhole(text: String, token: Token) =
        (token.start == 0 ||
            text[token.start - 1] == ' ' ||
            parts(text, token.start, CUT_BEFORE)) &&
            (token.end == text.length ||
                text[token.end] == ' ' ||
                parts(text, token.end, CUT_AFTER))

    private fun parts(text: String, at: Int, cut: Regex): Boolean {
        val pair = text.upTo(at, 1) + text.from(at, 1)
        return (pair.isAscii() || !GRAPHEME.matches(pair)) && !cut.matchesNear(text, at, CUT_REACH)
    }
}
