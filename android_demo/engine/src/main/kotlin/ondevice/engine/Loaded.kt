package ondevice.engine

import ondevice.engine.text.Markup

private const val LEAST_SUGGESTED_PULL = 0.05

/** Characters before the cursor in which an edit is still of the word that is being typed. */
private const val RECENT = 2

internal data class Span(val start: Int, val end: Int)

internal interface Keystrokes {
    /** Whether the text is right in some context. */
    fun isValid(text: String): Boolean

    /** Empty before a new word, and null where no word may be offered. */
    fun wordAt(text: String, cursor: Int, lists: List<WordList>): Span?

    /** Best first. */
    fun choices(text: String, word: Span, lists: List<WordList>, limit: Int): List<Choice>
}

/** One language, loaded: its corrections, its pulls to the user's words, and its suggestions. */
internal class Loaded(val usual: Pipeline, val own: Pipeline, private val keystrokes: Keystrokes) {
    /** Where a pull to one of the user's words meets another edit, the pull wins. */
    fun edits(text: String, request: Request, least: Double?): List<Edit> {
        val pulls = pulls(text, request, least)
        val taken = Taken().apply { pulls.forEach { add(it.start, it.end) } }
        val others = usual.edits(text, request, least).filter { taken.isFree(it.start, it.end) }
        return place(pulls + others, text, Markup.recent(request.before))
    }

    fun suggestions(text: String, cursor: Int, lists: List<WordList>, limit: Int): List<Edit> {
        val word = keystrokes.wordAt(text, cursor, lists) ?: return emptyList()
        val typed =
            text.substring(word.start, word.end) + " " // the word is finished, and its phrase isn't
        val request = Request(Markup.recent(text, word.start), partial = true, lists)
        val pulls = pulls(typed, request, LEAST_SUGGESTED_PULL).map { it.copy(automatic = false) }
        val corrections =
            (edits(typed, request, null) + pulls)
                .map {
                    it.copy(
                        start = it.start + word.start,
                        end = it.end + word.start,
                        alternatives = emptyList(),
                    )
                }
                .filter { word.end - it.end < RECENT }
        val best =
            (keystrokes.choices(text, word, lists, limit).map { it.toEdit(text, false) } +
                    corrections)
                .sortedWith(compareByDescending(Edit::automatic).thenByDescending(Edit::confidence))
                .filter { it.replacement != it.original }
                .distinctBy { Change(it.start, it.end, it.replacement) }
        return place(best.take(limit), text, "")
    }

    private fun pulls(text: String, request: Request, least: Double?) =
        if (request.lists.isEmpty()) emptyList() else own.edits(text, request, least)

    /** Gives their neighbours to the edits of valid words. */
    private fun place(edits: List<Edit>, text: String, before: String): List<Edit> {
        if (edits.isEmpty()) return edits
        val surroundings = Surroundings(before, text)
        return edits.map { edit ->
            if (edit.original.isEmpty() || !keystrokes.isValid(edit.original)) return@map edit
            val beside = surroundings.neighbours(edit)
            edit.copy(
                neighbours = beside,
                alternatives = edit.alternatives.map { it.copy(neighbours = beside) },
            )
        }
    }
}
